package io.ringstore.cli.local;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** {@code ringstore local}, with the subcommands that work on a cluster that exists. */
@Command(
    name = "local",
    description = {
      "Run a cluster on this machine.",
      "Each node is a process of its own, with its pid, log and data in DIR/node1, DIR/node2..."
    },
    subcommands = {
      UpCommand.class,
      AddCommand.class,
      LocalCommand.Stop.class,
      LocalCommand.Kill.class,
      LocalCommand.Start.class,
      LocalCommand.Down.class,
      LocalCommand.Destroy.class
    })
public final class LocalCommand {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      order = 800,
      description = "Where the cluster is kept. Default: .ringstore.")
  private Path dir = Path.of(".ringstore");

  LocalCommand() {}

  Path dir() {
    return dir;
  }

  @Command(name = "stop", description = "Stop nodes in good order.")
  static final class Stop extends LocalSubcommand {
    @Parameters(arity = "1..*", paramLabel = "NODE", description = "Such as node2.")
    private List<String> names = new ArrayList<>();

    Stop(GlobalOptions options) {
      super(options);
    }

    @Override
    void run(ClusterDirectory directory) throws IOException, InterruptedException {
      report("Stopped", Shutdown.stop(named(directory, names)), "Already stopped.");
    }
  }

  @Command(name = "kill", description = "End nodes with kill -9, as a crash would.")
  static final class Kill extends LocalSubcommand {
    @Parameters(arity = "1..*", paramLabel = "NODE", description = "Such as node2.")
    private List<String> names = new ArrayList<>();

    Kill(GlobalOptions options) {
      super(options);
    }

    @Override
    void run(ClusterDirectory directory) throws IOException, InterruptedException {
      report("Killed", Shutdown.kill(named(directory, names)), "Already stopped.");
    }
  }

  @Command(name = "start", description = "Start stopped nodes, and wait until they serve.")
  static final class Start extends LocalSubcommand {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "NODE", description = "Such as node2.")
    private List<String> names = new ArrayList<>();

    Start(GlobalOptions options, Terminal terminal) {
      super(options);
      this.terminal = terminal;
    }

    @Override
    void run(ClusterDirectory directory) throws IOException, InterruptedException {
      LocalCluster cluster = new LocalCluster(directory, terminal);
      report("Started", cluster.start(named(directory, names)), "Already running.");
    }
  }

  @Command(name = "down", description = "Stop all nodes. `local up` brings the same data back.")
  static final class Down extends LocalSubcommand {
    Down(GlobalOptions options) {
      super(options);
    }

    @Override
    boolean runsWithoutCluster(Path dir) {
      report("Stopped", List.of(), "There is no local cluster in " + dir + ".");
      return false;
    }

    @Override
    void run(ClusterDirectory directory) throws IOException, InterruptedException {
      report("Stopped", Shutdown.stop(directory.nodes()), "Already stopped.");
    }
  }

  @Command(
      name = "destroy",
      description = {
        "End all nodes and delete their data. Asks first.",
        "Files in DIR that `local` did not make are left alone."
      })
  static final class Destroy extends LocalSubcommand {
    Destroy(GlobalOptions options) {
      super(options);
    }

    @Override
    boolean runsWithoutCluster(Path dir) {
      report("Destroyed", List.of(), "There is no local cluster in " + dir + ".");
      return false;
    }

    @Override
    void run(ClusterDirectory directory) throws IOException, InterruptedException {
      options.confirm("delete the cluster in " + directory.path() + " with all its data");
      List<LocalNode> nodes = directory.nodes();
      Shutdown.kill(nodes);
      directory.forget();
      report("Destroyed", nodes, "Already destroyed.");
    }
  }
}
