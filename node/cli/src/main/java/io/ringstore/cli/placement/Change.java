package io.ringstore.cli.placement;

import io.ringstore.cli.shell.UsageException;
import java.util.List;
import java.util.stream.IntStream;

/** Nodes are numbered from 0. The last of the original ones leave, and new ones follow them. */
record Change(int nodes, int added, int removed) {
  static final int MAX_NODES = 1_000;

  /** Choosing the tokens of a joining node is by far the slowest step. */
  static final int MAX_ADDED = 50;

  Change {
    if (nodes < 1) {
      throw new UsageException("--nodes must be at least 1, not " + nodes);
    } else if (added < 0 || removed < 0) {
      throw new UsageException("--add and --remove cannot be negative");
    } else if (added > MAX_ADDED) {
      throw new UsageException("--add is %s; the limit is %s".formatted(added, MAX_ADDED));
    } else if ((long) nodes + added > MAX_NODES) {
      throw new UsageException(
          "--nodes and --add come to %s; the limit is %s"
              .formatted((long) nodes + added, MAX_NODES));
    } else if (removed > nodes) {
      throw new UsageException("cannot remove %s of %s nodes".formatted(removed, nodes));
    } else if (nodes + added == removed) {
      throw new UsageException("no node would be left; remove fewer, or add some");
    }
  }

  /** The number of nodes that are there before, after or both. */
  int involved() {
    return nodes + added;
  }

  List<Integer> before() {
    return IntStream.range(0, nodes).boxed().toList();
  }

  List<Integer> after() {
    return IntStream.range(0, involved()).filter(node -> !leaves(node)).boxed().toList();
  }

  boolean stays(int node) {
    return node < nodes - removed;
  }

  boolean leaves(int node) {
    return node < nodes && !stays(node);
  }

  /** The least share of keys that must move if the nodes are even before and after. */
  double idealMoved() {
    return 1 - (double) (nodes - removed) / Math.max(nodes, involved() - removed);
  }
}
