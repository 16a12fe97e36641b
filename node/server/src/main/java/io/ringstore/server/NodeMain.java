package io.ringstore.server;

import io.ringstore.model.failure.Failures;
import io.ringstore.server.config.ConfigException;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.disk.StartException;
import io.ringstore.server.metrics.MetricsServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs a node in the foreground: {@code [--config FILE] [--set key=value]...}. */
public final class NodeMain {
  private NodeMain() {}

  public static void main(String[] args) {
    try {
      System.exit(run(parse(args)));
    } catch (ConfigException e) {
      System.err.println("error: " + e.getMessage());
      System.exit(2);
    }
  }

  /** Blocks until the process is told to end or the node stops by itself; gives the exit status. */
  public static int run(NodeConfig config) {
    Optional<String> failure;
    try (Node node = Node.start(config)) {
      Runtime.getRuntime().addShutdownHook(new Thread(node::drainAndClose, "stop"));
      Optional<MetricsServer> metrics =
          config.httpListen().map(address -> MetricsServer.start(address, node::member));
      failure = node.stopped().join();
      metrics.ifPresent(MetricsServer::close);
    } catch (StartException e) {
      failure = Optional.ofNullable(e.getMessage());
    }
    failure.ifPresent(message -> System.err.println("error: " + message));
    return failure.isPresent() ? 1 : 0;
  }

  private static NodeConfig parse(String[] args) {
    Path file = null;
    List<String> overrides = new ArrayList<>();
    for (int i = 0; i < args.length; i += 2) {
      if (args[i].equals("--config") && i + 1 < args.length) {
        file = Path.of(args[i + 1]);
      } else if (args[i].equals("--set") && i + 1 < args.length) {
        overrides.add(args[i + 1]);
      } else {
        throw new ConfigException(
            "expected [--config FILE] [--set key=value]..., but got " + Failures.quote(args[i]));
      }
    }
    return NodeConfig.load(file, System.getenv(), overrides);
  }
}
