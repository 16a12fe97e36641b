package io.ringstore.server;

import ch.qos.logback.classic.LoggerContext;
import io.ringstore.model.failure.Failures;
import io.ringstore.server.config.ConfigException;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.disk.StartException;
import io.ringstore.server.http.HttpPort;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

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
    try (Node node = start(config)) {
      Runtime.getRuntime().addShutdownHook(new Thread(node::drainAndClose, "stop"));
      Optional<HttpPort> http =
          config.httpListen().map(address -> HttpPort.start(address, node, config));
      failure = node.stopped().join();
      http.ifPresent(HttpPort::close);
      if (config.logDir().isPresent()) {
        failure.ifPresent(LoggerFactory.getLogger(NodeMain.class)::error);
      }
    } catch (StartException e) {
      failure = Optional.ofNullable(e.getMessage());
    }
    failure.ifPresent(message -> System.err.println("error: " + message));
    return failure.isPresent() ? 1 : 0;
  }

  private static Node start(NodeConfig config) {
    // gRPC logs through the JDK, which would print a stack trace for every stray connection.
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    if (config.logDir().isPresent()) {
      LoggerContext logs = (LoggerContext) LoggerFactory.getILoggerFactory();
      LogSetup.useDirectory(logs, config.logDir().get(), config.name(), LogSetup.FILE_BYTES);
    }
    return Node.start(config);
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
