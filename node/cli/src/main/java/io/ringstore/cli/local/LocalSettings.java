package io.ringstore.cli.local;

import io.ringstore.cli.shell.UsageException;
import io.ringstore.server.config.NodeConfig;
import java.util.Map;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What {@code local up} was told, and remembers.
 *
 * @param overrides node settings from {@code --set}, by key
 */
record LocalSettings(int nodes, int racks, int basePort, SortedMap<String, String> overrides) {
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
    int highest = 65_536 - MAX_NODES - nodes;
    if (basePort < 1 || basePort > highest) {
      throw new UsageException("--base-port must be from 1 to " + highest + ", or 0 for any");
    }
  }

  /** Reads what {@link #toProperties} wrote, or throws {@link NumberFormatException}. */
  static LocalSettings of(Properties properties) {
    SortedMap<String, String> overrides = new TreeMap<>();
    for (String key : properties.stringPropertyNames()) {
      if (key.startsWith(OVERRIDE_PREFIX)) {
        overrides.put(key.substring(OVERRIDE_PREFIX.length()), properties.getProperty(key, ""));
      }
    }
    return new LocalSettings(
        Integer.parseInt(properties.getProperty("nodes", "")),
        Integer.parseInt(properties.getProperty("racks", "")),
        Integer.parseInt(properties.getProperty("base-port", "")),
        overrides);
  }

  Properties toProperties() {
    Properties properties = new Properties();
    properties.setProperty("nodes", Integer.toString(nodes));
    properties.setProperty("racks", Integer.toString(racks));
    properties.setProperty("base-port", Integer.toString(basePort));
    for (Map.Entry<String, String> override : overrides.entrySet()) {
      properties.setProperty(OVERRIDE_PREFIX + override.getKey(), override.getValue());
    }
    return properties;
  }

  /** The options that cannot change once the nodes hold data. */
  String shape() {
    return "--nodes " + nodes + " --racks " + racks + " --base-port " + basePort;
  }
}
