package io.ringstore.cli.local;

import io.ringstore.cli.process.NodeProcess;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Brings up the nodes of a locked directory. A start that fails leaves no new process behind. */
final class LocalCluster {
  private final ClusterDirectory directory;
  private final Terminal terminal;

  LocalCluster(ClusterDirectory directory, Terminal terminal) {
    this.directory = directory;
    this.terminal = terminal;
  }

  /** Makes the cluster, or starts what does not run of it, and returns once every node serves. */
  void up(UpOptions options) throws IOException, InterruptedException {
    LocalSettings before = directory.settings();
    List<LocalNode> running = running(directory.nodes());
    boolean fresh = running.isEmpty() && directory.nodes().stream().noneMatch(LocalNode::hasData);
    LocalSettings settings =
        options.applyTo(fresh && before != null ? before.foundersOnly() : before);
    List<LocalNode> nodes = directory.nodes(settings);
    if (before != null && !fresh && !before.shape().equals(settings.shape())) {
      throw new UsageException(
          "the cluster in %s was made with %s; keep those, or use another --dir, or `ringstore local destroy` it"
              .formatted(directory.path(), before.shape()));
    }
    List<LocalNode> stopped = stopped(directory.members(nodes));
    var unused = nodes.get(0).config(terminal.environment());
    requireUnclaimed(nodes.subList(Math.min(directory.nodes().size(), nodes.size()), nodes.size()));
    requireFreePorts(stopped, fresh ? "choose others with --base-port" : "stop what holds it");
    if (settings.secure() && !directory.isSecure()) {
      directory.tls().requireUnclaimed();
    }
    if (fresh) {
      directory.forget();
    }
    directory.remember(settings);
    if (fresh && settings.secure()) {
      directory.tls().create();
    }
    if (before != null && !running.isEmpty() && !before.overrides().equals(settings.overrides())) {
      terminal.note("Nodes that run already take the new settings at their next start.");
    }
    try {
      launch(stopped, directory.storedCluster().isEmpty());
    } catch (CommandException e) {
      if (fresh) {
        // The cluster never served. Without its data, the next attempt may have another shape.
        for (LocalNode node : nodes) {
          node.deleteData();
        }
      }
      throw e;
    }
  }

  /** Starts those of the nodes that do not run, and returns them once they serve. */
  List<LocalNode> start(List<LocalNode> nodes) throws IOException, InterruptedException {
    List<LocalNode> stopped = stopped(nodes);
    requireFreePorts(stopped, "stop what holds it");
    launch(stopped, false);
    return stopped;
  }

  private void launch(List<LocalNode> nodes, boolean found)
      throws IOException, InterruptedException {
    List<LocalNode> live = new ArrayList<>(running(directory.members(directory.nodes())));
    live.addAll(nodes);
    Map<LocalNode, NodeProcess> started = new LinkedHashMap<>();
    try {
      for (LocalNode node : nodes) {
        started.put(node, node.start(terminal.environment()));
      }
      try (Startup startup = new Startup(directory, started)) {
        startup.awaitListening(nodes);
        if (found) {
          startup.found(directory.nodes());
        }
        startup.awaitServing(live);
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      for (NodeProcess process : started.values()) {
        process.kill();
      }
      throw e;
    }
  }

  /** A node's files are deleted with the cluster, so a new node must not adopt anyone else's. */
  static void requireUnclaimed(List<LocalNode> newNodes) {
    for (LocalNode node : newNodes) {
      if (node.hasFiles()) {
        throw new UsageException(
            node.dir() + " holds files that `ringstore local` did not make; choose another --dir");
      }
    }
  }

  private static void requireFreePorts(List<LocalNode> nodes, String wayOut) {
    for (LocalNode node : nodes) {
      for (int port : Ports.ofNode(node.port()).toArray()) {
        if (!Ports.isFree(port)) {
          throw new CommandException(
              "%s cannot listen on %s:%d: the port is taken or not allowed; %s"
                  .formatted(node.name(), Ports.HOST, port, wayOut));
        }
      }
    }
  }

  static List<LocalNode> running(List<LocalNode> nodes) throws IOException {
    List<LocalNode> running = new ArrayList<>();
    for (LocalNode node : nodes) {
      if (node.process().isPresent()) {
        running.add(node);
      }
    }
    return running;
  }

  private static List<LocalNode> stopped(List<LocalNode> nodes) throws IOException {
    List<LocalNode> running = running(nodes);
    return nodes.stream().filter(node -> !running.contains(node)).toList();
  }
}
