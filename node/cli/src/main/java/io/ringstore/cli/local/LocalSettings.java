package io.ringstore.cli.local;

import io.ringstore.cli.shell.UsageException;
import io.ringstore.server.config.NodeConfig;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What {@code local up} was told, and remembers.
 *
 * @param nodes how many founded the cluster
 * @param overrides node settings from {@code --set}, by key
 * @param added the own settings of each node that {@code local add} has made, in order
 */
record LocalSettings(
    int nodes,
    int racks,
    int basePort,
    boolean secure,
    SortedMap<String, String> overrides,
    List<SortedMap<String, String>> added) {
  /** The ports from 100 above the base are kept for HTTP. */
  static final int MAX_NODES = NodeConfig.HTTP_PORT_OFFSET;

  private static final String OVERRIDE_PREFIX = "set.";

  LocalSettings {
    if (nodes < 1 || nodes > MAX_NODES) {
      throw new UsageException("--nodes must be from 1 to " + MAX_NODES);
    }
    if (racks < 1 || racks > nodes) {
      throw new UsageException("--racks must be from 1 to the number of nodes, " + nodes);
    }
    if (nodes + added.size() > MAX_NODES) {
      throw new UsageException(
          "a local cluster has numbers for " + MAX_NODES + " nodes, those that have left included");
    }
    int highest = 65_536 - MAX_NODES - nodes - added.size();
    if (basePort < 1 || basePort > highest) {
      throw new UsageException("--base-port must be from 1 to " + highest + ", or 0 for any");
    }
  }

  /** Reads what {@link #toProperties} wrote, or throws {@link NumberFormatException}. */
  static LocalSettings of(Properties properties) {
    int nodes = Integer.parseInt(properties.getProperty("nodes", ""));
    List<SortedMap<String, String>> added =
        IntStream.rangeClosed(nodes + 1, MAX_NODES)
            .mapToObj(number -> under(prefixOf(number), properties))
            .takeWhile(own -> !own.isEmpty())
            .toList();
    return new LocalSettings(
        nodes,
        Integer.parseInt(properties.getProperty("racks", "")),
        Integer.parseInt(properties.getProperty("base-port", "")),
        Boolean.parseBoolean(properties.getProperty("secure")),
        under(OVERRIDE_PREFIX, properties),
        added);
  }

  Properties toProperties() {
    Properties properties = new Properties();
    properties.setProperty("nodes", Integer.toString(nodes));
    properties.setProperty("racks", Integer.toString(racks));
    properties.setProperty("base-port", Integer.toString(basePort));
    properties.setProperty("secure", Boolean.toString(secure));
    overrides.forEach((key, value) -> properties.setProperty(OVERRIDE_PREFIX + key, value));
    for (int i = 0; i < added.size(); i++) {
      String prefix = prefixOf(nodes + 1 + i);
      added.get(i).forEach((key, value) -> properties.setProperty(prefix + key, value));
    }
    return properties;
  }

  private static String prefixOf(int number) {
    return "node" + number + ".";
  }

  private static SortedMap<String, String> under(String prefix, Properties properties) {
    SortedMap<String, String> found = new TreeMap<>();
    for (String key : properties.stringPropertyNames()) {
      if (key.startsWith(prefix)) {
        found.put(key.substring(prefix.length()), properties.getProperty(key, ""));
      }
    }
    return found;
  }

  /** The highest number that a node has had. */
  int lastNumber() {
    return nodes + added.size();
  }

  Map<String, String> overridesOf(int number) {
    Map<String, String> all = new TreeMap<>(overrides);
    if (number > nodes) {
      all.putAll(added.get(number - nodes - 1));
    }
    return all;
  }

  /** With one more node, whose own settings must not be empty. */
  LocalSettings plus(SortedMap<String, String> own) {
    return new LocalSettings(
        nodes,
        racks,
        basePort,
        secure,
        overrides,
        Stream.concat(added.stream(), Stream.of(own)).toList());
  }

  LocalSettings foundersOnly() {
    return new LocalSettings(nodes, racks, basePort, secure, overrides, List.of());
  }

  /** The options that cannot change once the nodes hold data. */
  String shape() {
    return "--nodes "
        + nodes
        + " --racks "
        + racks
        + " --base-port "
        + basePort
        + (secure ? " --secure" : "");
  }
}
