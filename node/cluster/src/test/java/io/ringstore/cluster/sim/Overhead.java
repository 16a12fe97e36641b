package io.ringstore.cluster.sim;

import io.ringstore.cluster.NodeSettings;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.Request.KindCase;
import io.ringstore.v1.TruncateTableRequest;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** Measures what the nodes of a simulated cluster send each other with no client at work. */
public final class Overhead {
  private static final int VNODES = 256;
  private static final int IDLE_SECONDS = 10;

  /** Requests and replies, as protobuf messages without their frames. */
  record Sent(long messages, long bytes, long mostBytesOfOneNode) {}

  private final SimCluster cluster;

  Overhead(int nodes, int vnodes) {
    NodeSettings usual =
        new NodeSettings(Duration.ofSeconds(5), Duration.ofHours(1), Duration.ofSeconds(1), 1_000);
    cluster = new SimCluster(new Timeline(1), nodes, 3, vnodes, usual);
  }

  /** The argument is the number of nodes. */
  public static void main(String[] args) {
    int nodes = Integer.parseInt(args[0]);
    Overhead overhead = new Overhead(nodes, VNODES);
    Sent idle = overhead.idle();
    Sent change = overhead.schemaChange();
    System.out.printf(
        Locale.ROOT,
        """
        %,d nodes of %d vnodes; the metadata is %,d bytes
        idle: a node sends %,d messages and %,d bytes a second; the busiest %,d bytes
        a schema change: %,d messages and %,d bytes in all; from the busiest node %,d bytes
        """,
        nodes,
        VNODES,
        overhead.metadataBytes(),
        idle.messages / nodes / IDLE_SECONDS,
        idle.bytes / nodes / IDLE_SECONDS,
        idle.mostBytesOfOneNode / IDLE_SECONDS,
        change.messages,
        change.bytes,
        change.mostBytesOfOneNode);
  }

  int metadataBytes() {
    return cluster.metadata().state().getSerializedSize();
  }

  /** Heartbeats, repair and all else. */
  Sent idle() {
    return during(
        EnumSet.allOf(KindCase.class),
        () -> cluster.timeline.runFor(IDLE_SECONDS * Timeline.SECONDS));
  }

  Sent schemaChange() {
    TruncateTableRequest.Builder truncate =
        TruncateTableRequest.newBuilder().setName(SimCluster.TABLE);
    return during(
        EnumSet.of(KindCase.INSTALL_METADATA, KindCase.FETCH_METADATA),
        () -> {
          cluster.change(Command.newBuilder().setTruncateTable(truncate));
          cluster.timeline.runFor(Timeline.SECONDS);
        });
  }

  private Sent during(Set<KindCase> kinds, Runnable work) {
    long[] messages = {0};
    long[] bytesByNode = new long[cluster.nodes.size() + 1];
    cluster.network.meter =
        (sender, kind, bytes) -> {
          if (kinds.contains(kind)) {
            messages[0]++;
            bytesByNode[sender] += bytes;
          }
        };
    work.run();
    return new Sent(
        messages[0], Arrays.stream(bytesByNode).sum(), Arrays.stream(bytesByNode).max().orElse(0));
  }
}
