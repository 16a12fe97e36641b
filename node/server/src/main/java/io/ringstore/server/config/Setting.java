package io.ringstore.server.config;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import io.ringstore.client.wire.Addresses;
import io.ringstore.client.wire.Sockets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * One key's text and where it was written. Each accessor reads the text as one type, or throws a
 * {@link ConfigException} that names the place, the key and the text.
 */
record Setting(String origin, String key, String text) {
  // Names appear in status lines and in options such as --rf east=3,west=2.
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}._-]{0,127}");

  String name() {
    require(
        NAME.matcher(text).matches(),
        "expected up to 128 letters, digits, '.', '_' or '-', starting with a letter or a digit");
    return text;
  }

  Optional<String> optionalName() {
    return text.isEmpty() ? Optional.empty() : Optional.of(name());
  }

  boolean flag() {
    require(
        text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"), "expected true or false");
    return Boolean.parseBoolean(text);
  }

  /** The choice that prints as the text, letter case aside. */
  <T> T oneOf(T[] choices) {
    return Arrays.stream(choices)
        .filter(choice -> choice.toString().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(() -> refusal("expected " + Joiner.on(" or ").join(choices)));
  }

  Path path() {
    require(!text.isEmpty(), "expected a path");
    require(!text.startsWith("~"), "'~' is not expanded here; write the full path");
    return parsed(Path::of);
  }

  Optional<Path> optionalPath() {
    return text.isEmpty() ? Optional.empty() : Optional.of(path());
  }

  String hostName() {
    require(Addresses.isHostName(text), "expected a DNS name, such as nodes.db.example");
    return text;
  }

  int integer(int min, int max) {
    Integer value = Ints.tryParse(text);
    if (value == null || value < min || value > max) {
      throw refusal("expected a whole number from " + min + " to " + max);
    }
    return value;
  }

  Duration duration(String min, String max) {
    return within(Quantities::parseDuration, min, max);
  }

  long size(String min, String max) {
    return within(Quantities::parseSize, min, max);
  }

  /** An address to bind: it may be a wildcard, and its port may be 0. */
  HostAndPort localAddress() {
    return localAddress(Sockets.DEFAULT_PORT);
  }

  HostAndPort localAddress(int defaultPort) {
    String expected = "expected HOST:PORT, such as 10.0.0.5:7400, db1.example:7400 or [::1]:7400";
    return Addresses.parse(text, defaultPort).orElseThrow(() -> refusal(expected));
  }

  /** An address that others can dial, or none if the text is empty. */
  Optional<HostAndPort> optionalAddress() {
    return text.isEmpty() ? Optional.empty() : Optional.of(reachableAddress());
  }

  /** Addresses that can be dialled, separated by commas, each returned once as "host:port". */
  List<String> addresses() {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(text)
        .map(item -> new Setting(origin, key, item).reachableAddress().toString())
        .distinct()
        .toList();
  }

  static boolean isWildcard(HostAndPort address) {
    return InetAddresses.isInetAddress(address.getHost())
        && InetAddresses.forString(address.getHost()).isAnyLocalAddress();
  }

  ConfigException refusal(String problem) {
    return new ConfigException(
        origin + ": " + key + " is " + ConfigException.quote(text) + ": " + problem);
  }

  private HostAndPort reachableAddress() {
    HostAndPort address = localAddress();
    require(!isWildcard(address), "nobody can connect to a wildcard address");
    require(address.getPort() != 0, "nobody can connect to port 0");
    return address;
  }

  private <T extends Comparable<T>> T within(Function<String, T> parser, String min, String max) {
    T value = parsed(parser);
    require(value.compareTo(parser.apply(min)) >= 0, "expected at least " + min);
    require(value.compareTo(parser.apply(max)) <= 0, "expected at most " + max);
    return value;
  }

  private <T> T parsed(Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  private void require(boolean condition, String problem) {
    if (!condition) {
      throw refusal(problem);
    }
  }
}
