package io.ringstore.client.wire;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads HOST:PORT, by one rule for the client, the command line and a node's settings. */
public final class Addresses {
  // A host name needs a letter, which tells it from a bare port or a mistyped IP address.
  private static final Pattern HOST_NAME = Pattern.compile("(?=.*[A-Za-z])[A-Za-z0-9._-]{1,253}");

  private Addresses() {}

  /** Empty if the text is no address. An IPv6 address needs its brackets. */
  public static Optional<HostAndPort> parse(String text, int defaultPort) {
    HostAndPort address;
    try {
      address = HostAndPort.fromString(text).requireBracketsForIPv6().withDefaultPort(defaultPort);
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
    return isHostName(address.getHost()) || InetAddresses.isInetAddress(address.getHost())
        ? Optional.of(address)
        : Optional.empty();
  }

  /** A node's address as "host:port", with the usual port if the text names none. */
  public static Optional<String> ofNode(String text) {
    return parse(text.strip(), Sockets.DEFAULT_PORT).map(HostAndPort::toString);
  }

  public static boolean isHostName(String text) {
    return HOST_NAME.matcher(text).matches();
  }
}
