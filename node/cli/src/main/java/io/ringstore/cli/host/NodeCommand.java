package io.ringstore.cli.host;

import io.ringstore.cli.join.BootstrapCommand;
import io.ringstore.cli.join.JoinOptions;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.topology.DecommissionCommand;
import io.ringstore.cli.topology.OkToStopCommand;
import io.ringstore.cli.topology.RemoveCommand;
import io.ringstore.server.NodeMain;
import io.ringstore.server.config.NodeConfig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ringstore node}. */
@Command(
    name = "node",
    description = "Run, add and take out nodes.",
    subcommands = {
      NodeCommand.Start.class,
      BootstrapCommand.class,
      DecommissionCommand.class,
      RemoveCommand.class,
      OkToStopCommand.class
    })
public final class NodeCommand {
  private NodeCommand() {}

  /** The launcher knows this command by name, and gives it a node's JVM flags. */
  @Command(
      name = "start",
      description = {
        "Run a node in the foreground until SIGTERM, for systemd or a container.",
        "--set beats the environment (RINGSTORE_<KEY>), which beats the file. RINGSTORE_JAVA_OPTS"
            + " adds JVM flags. New nodes wait for `ringstore cluster init`."
      },
      footer = {
        "  ringstore node start --config config/ringstore.yaml",
        "  ringstore node start --set data_dir=/srv/ringstore --set listen=127.0.0.1:7401"
      })
  static final class Start implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--config", paramLabel = "FILE", description = "The node's settings, in YAML.")
    private @Nullable Path file;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "One setting. Repeatable.")
    private List<String> overrides = new ArrayList<>();

    @Option(names = "--role", paramLabel = "ROLE", description = JoinOptions.ROLES)
    private @Nullable String role;

    /** The launcher asks first, since a JVM's heap is fixed when it starts. */
    @Option(names = "--print-jvm-flags", hidden = true)
    private boolean printJvmFlags;

    Start(Terminal terminal) {
      this.terminal = terminal;
    }

    @Override
    public Integer call() {
      if (role != null) {
        overrides.add("role=" + role);
      }
      NodeConfig config = NodeConfig.load(file, terminal.environment(), overrides);
      if (printJvmFlags) {
        terminal.out().println(String.join(" ", config.memory().jvmFlags()));
        return ExitStatus.DONE;
      }
      return NodeMain.run(config);
    }
  }
}
