package io.ringstore.cli.security;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.model.failure.Failures;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A node to make a certificate for, as "NAME=HOST,HOST" or one word.
 *
 * @param name that of its directory
 * @param hosts those that were given; none for one word
 */
record NodeNames(String name, List<String> hosts) {
  /** The longest that a certificate's common name may be. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

  static NodeNames parse(String text) {
    List<String> parts = Splitter.on('=').limit(2).splitToList(text);
    String name = parts.get(0);
    if (!NAME.matcher(name).matches()) {
      throw new UsageException(
          Failures.quote(name)
              + " cannot name a node: use up to 64 letters, digits, '.', '_' and '-', and no port; for other hosts, write NAME=HOST,HOST");
    }
    List<String> hosts =
        parts.size() == 1 ? List.of() : Splitter.on(',').trimResults().splitToList(parts.get(1));
    hosts.forEach(NodeNames::requireHost);
    return new NodeNames(name, hosts);
  }

  /** For a first certificate, one word is both the name and the host. */
  NodeNames orItsName() {
    return hosts.isEmpty() ? parse(name + "=" + name) : this;
  }

  private static void requireHost(String host) {
    if (!CharMatcher.ascii().matchesAllOf(host)
        || !(InetAddresses.isInetAddress(host)
            || InternetDomainName.isValid(host.replaceFirst("^\\*\\.", "")))) {
      throw new UsageException(
          Failures.quote(host) + " is neither a DNS name nor an IP address; give no port");
    }
  }
}
