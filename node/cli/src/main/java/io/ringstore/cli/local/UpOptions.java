package io.ringstore.cli.local;

import io.ringstore.cli.shell.Assignment;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.wire.Sockets;
import io.ringstore.server.config.TlsConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code local up}. One that is left out keeps its remembered value. */
final class UpOptions {
  static final List<String> PER_NODE_KEYS =
      List.of("name", "listen", "http_listen", "advertise", "data_dir");

  @Option(names = "--nodes", paramLabel = "N", description = "How many nodes. Default: 3.")
  private @Nullable Integer nodes;

  @Option(
      names = "--racks",
      paramLabel = "N",
      description = "How many racks to deal the nodes into. Default: 1.")
  private @Nullable Integer racks;

  @Option(
      names = "--base-port",
      paramLabel = "PORT",
      description = "The port of node1; the others follow it. 0 finds free ones. Default: 7400.")
  private @Nullable Integer basePort;

  @Option(names = "--secure", description = "With TLS and tokens. The files go in DIR/tls.")
  private boolean secure;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "A setting for every node, as in config/ringstore.yaml. KEY= forgets it.")
  private List<String> assignments = new ArrayList<>();

  static void refuseTlsKey(String key) {
    if (TlsConfig.FILE_KEYS.contains(key)) {
      throw new UsageException(
          "--set cannot give " + key + "; `local up --secure` makes its own files");
    }
  }

  LocalSettings applyTo(@Nullable LocalSettings remembered) {
    LocalSettings base =
        Objects.requireNonNullElse(
            remembered,
            new LocalSettings(3, 1, Sockets.DEFAULT_PORT, false, new TreeMap<>(), List.of()));
    SortedMap<String, String> overrides = new TreeMap<>(base.overrides());
    for (String assignment : assignments) {
      Assignment setting = Assignment.parse(assignment, "KEY=VALUE");
      String key = setting.name().strip();
      refuseTlsKey(key);
      if (PER_NODE_KEYS.contains(key)) {
        throw new UsageException(
            "--set " + key + " would be the same for every node; use --dir and --base-port");
      } else if (setting.value().isEmpty()) {
        overrides.remove(key);
      } else {
        overrides.put(key, setting.value());
      }
    }
    int count = Objects.requireNonNullElse(nodes, base.nodes());
    int port = Objects.requireNonNullElse(basePort, base.basePort());
    if (port == 0) {
      port = remembered != null ? remembered.basePort() : Ports.findFree(count);
    }
    return new LocalSettings(
        count,
        Objects.requireNonNullElse(racks, base.racks()),
        port,
        secure || base.secure(),
        overrides,
        base.added());
  }
}
