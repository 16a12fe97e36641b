package io.ringstore.ring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.ringstore.ring.HashedRing.OnCollision;
import java.util.List;
import java.util.Objects;

/**
 * The ring of Envoy's RING_HASH load balancer, with its default hash and without locality weights.
 * Immutable and thread-safe.
 *
 * <p>The size is set for the whole ring, so a change of hosts also changes how many entries the
 * others have. That suits routing, and does not suit owning data.
 *
 * <p>Hashes are Envoy's unsigned 64-bit values, bit for bit. Signed and unsigned order are the same
 * circle cut at another place, so they serve as tokens unchanged.
 *
 * @param <T> what a lookup returns for a host
 */
public final class EnvoyRing<T> {
  public static final int DEFAULT_MINIMUM_SIZE = 1024;

  /** Envoy's default for {@code maximum_ring_size}, and the most that it allows. */
  public static final int MAXIMUM_SIZE = 8 * 1024 * 1024;

  private static final long MAX_TOTAL_WEIGHT = 0xFFFF_FFFFL;
  private static final Hasher64 XXH64 = Hashing.xxh64();

  /**
   * One upstream host.
   *
   * @param address the text that Envoy hashes: {@code 10.0.0.1:7400} or {@code [::1]:7400}, so an
   *     IP address and not a name, unless the host has a {@code hash_key} or the cluster sets
   *     {@code use_hostname_for_hashing}
   * @param weight its {@code load_balancing_weight}, which Envoy takes as 1 if it is not set
   */
  public record Host<T>(T value, String address, int weight) {
    public Host {
      Objects.requireNonNull(value, "value");
      if (address.isEmpty()) {
        throw new IllegalArgumentException("a host needs an address");
      }
      if (weight < 1) {
        throw new IllegalArgumentException(
            "the weight of " + address + " must be at least 1, not " + weight);
      }
    }
  }

  private final HashedRing<T> ring;

  private EnvoyRing(HashedRing<T> ring) {
    this.ring = ring;
  }

  /** Builds the ring with Envoy's default sizes. */
  public static <T> EnvoyRing<T> of(List<Host<T>> hosts) {
    return of(hosts, DEFAULT_MINIMUM_SIZE, MAXIMUM_SIZE);
  }

  /**
   * Builds the ring. Give the hosts in Envoy's order: it decides who gets an entry that rounding
   * leaves over. Of entries with equal hashes Envoy reaches only one, and leaves open which; here
   * it is the earlier host's.
   *
   * @throws IllegalArgumentException if there is no host, or Envoy would refuse the sizes or the
   *     sum of the weights
   */
  public static <T> EnvoyRing<T> of(List<Host<T>> hosts, int minimumSize, int maximumSize) {
    if (hosts.isEmpty()) {
      throw new IllegalArgumentException("a ring needs at least one host");
    }
    if (minimumSize < 1 || minimumSize > maximumSize || maximumSize > MAXIMUM_SIZE) {
      throw new IllegalArgumentException(
          "ring sizes must obey 1 <= minimum <= maximum <= %s, but the minimum is %s and the maximum %s"
              .formatted(MAXIMUM_SIZE, minimumSize, maximumSize));
    }
    int[] counts = entryCounts(hosts, minimumSize, maximumSize);
    long[][] entries = new long[counts.length][];
    for (int host = 0; host < counts.length; host++) {
      String prefix = hosts.get(host).address() + "_";
      entries[host] = new long[counts[host]];
      for (int i = 0; i < counts[host]; i++) {
        entries[host][i] = hash(prefix + i);
      }
    }
    List<T> values = hosts.stream().map(Host::value).toList();
    return new EnvoyRing<>(new HashedRing<>(values, entries, OnCollision.DROP));
  }

  /** The hash of a request whose only hash policy names a header that has this one value. */
  public static long hash(String headerValue) {
    return hash(headerValue.getBytes(UTF_8));
  }

  /** The same for the value's bytes as they are sent: XXH64 with seed 0. */
  public static long hash(byte[] headerValue) {
    return XXH64.hashBytesToLong(headerValue);
  }

  /** The host of the first entry at or after a hash. Does not allocate. */
  public T host(long hash) {
    return ring.owner(hash);
  }

  /**
   * The {@link #host} and then the next distinct hosts round the ring: {@code count} in all, or
   * every host if there are fewer. Any that the maximum size left without an entry come last.
   *
   * <p>Passing over a host that is down moves no other host's callers. Envoy differs once it has
   * marked a host unhealthy: it builds a ring of the others, as {@link #of} would.
   */
  public List<T> hosts(long hash, int count) {
    return ring.owners(hash, count);
  }

  /** The number of entries. */
  public int size() {
    return ring.tokenRing().size();
  }

  /**
   * The operations and their order are Envoy's, because rounding shows: a target a hair above a
   * whole number gives its host one entry more.
   */
  private static int[] entryCounts(List<? extends Host<?>> hosts, int minimum, int maximum) {
    long total = hosts.stream().mapToLong(Host::weight).sum();
    if (total > MAX_TOTAL_WEIGHT) {
      throw new IllegalArgumentException(
          "the weights may add up to " + MAX_TOTAL_WEIGHT + ", not " + total);
    }
    double least = (double) hosts.stream().mapToInt(Host::weight).min().orElseThrow() / total;
    double scale = Math.min(Math.ceil(least * minimum) / least, maximum);
    int[] counts = new int[hosts.size()];
    double target = 0;
    int made = 0;
    for (int host = 0; host < counts.length; host++) {
      target += scale * ((double) hosts.get(host).weight() / total);
      counts[host] = (int) Math.ceil(target) - made;
      made += counts[host];
    }
    return counts;
  }
}
