package io.ringstore.cli.local;

import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.ParentCommand;

/** A subcommand of {@code local}. It runs with the cluster's directory locked. */
abstract class LocalSubcommand implements Callable<Integer> {
  final GlobalOptions options;

  @ParentCommand private LocalCommand parent = new LocalCommand();

  LocalSubcommand(GlobalOptions options) {
    this.options = options;
  }

  abstract void run(ClusterDirectory directory) throws IOException, InterruptedException;

  /** Says whether to go on when the directory holds no cluster, or throws. */
  boolean runsWithoutCluster(Path dir) {
    throw new UsageException(
        "there is no local cluster in " + dir + "; name its --dir, or run `ringstore local up`");
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path dir = parent.dir();
    if (ClusterDirectory.holdsCluster(dir) || runsWithoutCluster(dir)) {
      try (ClusterDirectory directory = ClusterDirectory.lock(dir)) {
        run(directory);
      }
    }
    return ExitStatus.DONE;
  }

  /**
   * Says which nodes were changed.
   *
   * @param verb such as "Stopped"
   */
  void report(String verb, List<LocalNode> changed, String otherwise) {
    List<String> names = changed.stream().map(LocalNode::name).toList();
    options.report(
        names.isEmpty() ? otherwise : verb + " " + String.join(", ", names) + ".",
        new JsonObject().put("changed", names));
  }

  static List<LocalNode> named(ClusterDirectory directory, List<String> names) {
    List<LocalNode> nodes = directory.nodes();
    List<String> known = nodes.stream().map(LocalNode::name).toList();
    for (String name : names) {
      if (!known.contains(name)) {
        throw new UsageException(
            "there is no node '" + name + "'; the nodes are " + String.join(", ", known));
      }
    }
    return nodes.stream().filter(node -> names.contains(node.name())).toList();
  }
}
