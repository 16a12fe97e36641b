package io.ringstore.bench;

import static com.google.common.base.Preconditions.checkState;

import io.ringstore.cli.load.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cassandra's replicas, through {@code nodetool}. */
final class CassandraReplicas implements Replicas {
  private static final int LAST_NODE = Options.NODES;
  private static final int STATUS_ATTEMPTS = 60;
  private static final Pattern LOCAL_WRITES = Pattern.compile("Local write count: (\\d+)");

  private final Path launcher;
  private final Workspace workspace;
  private final Path output;

  CassandraReplicas(Options options, Workspace workspace) {
    this.launcher = options.root.resolve("scripts/bench/peer/cluster");
    this.workspace = workspace;
    this.output = workspace.file("nodetool");
  }

  /** Every node holds every range, so one node's repair covers them all. */
  @Override
  public Figures repair(String keyspace) throws IOException, InterruptedException {
    return Figures.of(nodetool(1, "repair", "-full", keyspace));
  }

  @Override
  public void setSelfHealing(boolean on) throws IOException, InterruptedException {
    for (int node = 1; node <= Options.NODES; node++) {
      nodetool(node, on ? "enablehandoff" : "disablehandoff");
    }
  }

  /** The node leaves gossip rather than stopping, which keeps its compiled code. */
  @Override
  public Figures repairMissing(String keyspace, int rows, Writes writes)
      throws IOException, InterruptedException {
    nodetool(LAST_NODE, "disablebinary");
    nodetool(LAST_NODE, "disablegossip");
    awaitUp(Options.NODES - 1);
    long before = writesOnLastNode(keyspace);
    writes.run();
    nodetool(LAST_NODE, "enablegossip");
    nodetool(LAST_NODE, "enablebinary");
    awaitUp(Options.NODES);
    checkState(writesOnLastNode(keyspace) == before, "node%s did not miss the writes", LAST_NODE);
    return repair(keyspace);
  }

  /** Waits until each node that stays in gossip sees this many up. */
  private void awaitUp(int count) throws IOException, InterruptedException {
    for (int node = 1; node < LAST_NODE; node++) {
      for (int attempt = 1; upAsSeenBy(node) != count; attempt++) {
        checkState(attempt < STATUS_ATTEMPTS, "node%s does not see %s nodes up", node, count);
      }
    }
  }

  private long upAsSeenBy(int node) throws IOException, InterruptedException {
    nodetool(node, "status");
    return Files.readAllLines(output).stream().filter(line -> line.startsWith("UN ")).count();
  }

  private long writesOnLastNode(String keyspace) throws IOException, InterruptedException {
    nodetool(LAST_NODE, "tablestats", Layout.NARROW.tableIn(keyspace));
    Matcher count = LOCAL_WRITES.matcher(Files.readString(output));
    checkState(count.find(), "nodetool tablestats shows no write count");
    return Long.parseLong(count.group(1));
  }

  private Duration nodetool(int node, String... words) throws IOException, InterruptedException {
    List<Object> command = new ArrayList<>();
    command.addAll(List.of(launcher, "nodetool", workspace.cluster(), node));
    command.addAll(List.of(words));
    return workspace.runInto(output, command.toArray());
  }
}
