package io.ringstore.client;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import io.ringstore.client.wire.Addresses;
import io.ringstore.client.wire.Sockets;
import io.ringstore.model.failure.Failures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Configures a {@link RingstoreClient}. Every setting has a default. */
public final class ClientBuilder {
  private static final Duration LONGEST_TIMEOUT = Duration.ofDays(1);

  /** What passes through a header unchanged. */
  private static final Pattern AFFINITY_KEY = Pattern.compile("[!-~]([ -~]{0,254}[!-~])?");

  /** A ring can have as many entries as the weights add up to. */
  private static final int MOST_WEIGHT = 10_000;

  private List<String> contactPoints = List.of("127.0.0.1:" + Sockets.DEFAULT_PORT);
  private @Nullable String localDatacenter;
  private Credentials credentials = Credentials.NONE;
  private boolean tokenAware = true;
  private @Nullable String affinityKey;
  private Map<String, Integer> affinityWeights = Map.of();
  private Duration timeout = Duration.ofSeconds(10);
  private Duration adminTimeout = Duration.ofSeconds(60);
  private int maxInFlight = 16_384;
  private long maxInFlightBytes = 256L << 20;

  ClientBuilder() {}

  /** The nodes to ask first, as "host:port". One that answers is enough to find the others. */
  public ClientBuilder contactPoints(String... addresses) {
    return contactPoints(List.of(addresses));
  }

  /** As {@link #contactPoints(String...)}. */
  public ClientBuilder contactPoints(List<String> addresses) {
    checkArgument(!addresses.isEmpty(), "at least one contact point is needed");
    contactPoints = addresses.stream().map(ClientBuilder::address).distinct().toList();
    return this;
  }

  /** What a secure cluster needs. The default is plaintext, with no token. */
  public ClientBuilder credentials(Credentials given) {
    credentials = given;
    return this;
  }

  /**
   * The data centre that is preferred, and that the {@code LOCAL_*} levels never leave. The default
   * is that of the first contact point.
   */
  public ClientBuilder localDatacenter(String name) {
    localDatacenter = name;
    return this;
  }

  /**
   * With false, requests go only to the contact points, which forward them. That suits a client
   * that cannot reach the members' own addresses, such as one behind a proxy.
   */
  public ClientBuilder tokenAware(boolean enabled) {
    tokenAware = enabled;
    return this;
  }

  /**
   * Sends all reads and writes to one node, for as long as that is healthy: the one that Envoy's
   * RING_HASH chooses for this key. The ring is that of the local data centre's coordinators, or of
   * all its members if it has none; without token routing it is that of the contact points. Every
   * call also carries the key as the header {@code ringstore-affinity}, for a proxy to hash.
   *
   * @param key up to 256 printable ASCII characters, with no space at either end
   */
  public ClientBuilder affinityKey(String key) {
    checkArgument(
        AFFINITY_KEY.matcher(key).matches(),
        "an affinity key is 1 to 256 printable ASCII characters with no space at either end, not %s",
        Failures.quote(key));
    affinityKey = key;
    return this;
  }

  /**
   * The weights on the ring of {@link #affinityKey}, by "host:port", as Envoy's {@code
   * load_balancing_weight}. The default is 1, and 0 leaves a node out.
   */
  public ClientBuilder affinityWeights(Map<String, Integer> weights) {
    weights.forEach(
        (address, weight) ->
            checkArgument(
                0 <= weight && weight <= MOST_WEIGHT,
                "the weight of %s must be from 0 to %s, not %s",
                address,
                MOST_WEIGHT,
                weight));
    affinityWeights =
        weights.entrySet().stream()
            .collect(
                ImmutableMap.toImmutableMap(each -> address(each.getKey()), Map.Entry::getValue));
    return this;
  }

  /** The deadline of a read, a write or a page, retries included. The default is 10 seconds. */
  public ClientBuilder timeout(Duration limit) {
    timeout = checkTimeout(limit);
    return this;
  }

  /** The deadline of a schema or admin call. The default is 60 seconds. */
  public ClientBuilder adminTimeout(Duration limit) {
    adminTimeout = checkTimeout(limit);
    return this;
  }

  /** Past this many unfinished requests, more fail at once as {@code OVERLOADED}. */
  public ClientBuilder maxInFlight(int requests) {
    checkArgument(requests > 0, "maxInFlight must be positive, not %s", requests);
    maxInFlight = requests;
    return this;
  }

  /** As {@link #maxInFlight}, for their total size. A request that is alone is always let in. */
  public ClientBuilder maxInFlightBytes(long bytes) {
    checkArgument(bytes > 0, "maxInFlightBytes must be positive, not %s", bytes);
    maxInFlightBytes = bytes;
    return this;
  }

  /** Returns at once; the client connects in the background. */
  public RingstoreClient build() {
    return new RingstoreClient(
        new Settings(
            contactPoints,
            credentials,
            localDatacenter,
            tokenAware,
            affinityKey,
            affinityWeights,
            timeout,
            adminTimeout,
            maxInFlight,
            maxInFlightBytes));
  }

  private static String address(String text) {
    return Addresses.ofNode(text)
        .orElseThrow(() -> new IllegalArgumentException("'" + text + "' is not HOST:PORT"));
  }

  private static Duration checkTimeout(Duration limit) {
    checkArgument(
        limit.toMillis() > 0 && limit.compareTo(LONGEST_TIMEOUT) <= 0,
        "a timeout must be from a millisecond to a day, not %s",
        limit);
    return limit;
  }
}
