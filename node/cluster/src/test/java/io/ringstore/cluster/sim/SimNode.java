package io.ringstore.cluster.sim;

import io.ringstore.cluster.member.NodeFiles;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.NodeRecord;
import io.ringstore.storage.Salvage;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.Executor;

/** A machine: its disk and clock, which outlast crashes, and the process that runs on it now. */
final class SimNode {
  final int number;
  final MemoryEngine engine;
  ClusterState metadata;
  NodeRecord record = NodeRecord.getDefaultInstance();
  long skewMicros;
  boolean keepsSkewAtBoot;
  boolean destroyed;

  /** Until then it hears of no new metadata, though it goes on coordinating. */
  long behindUntilNanos;

  /** Null while the node is down. */
  SimProcess process;

  private final SimCluster cluster;

  record DiskImage(NavigableMap<byte[], byte[]> rows, ClusterState metadata, NodeRecord record) {}

  SimNode(SimCluster cluster, int number, ClusterState founding) {
    this.cluster = cluster;
    this.number = number;
    this.metadata = founding;
    this.engine = new MemoryEngine(cluster.timeline);
  }

  void start() {
    engine.crashInCommit = null;
    if (process == null && !destroyed && !record.getRemoved()) {
      // Alone, a node cannot tell that its clock is wrong, which the promises do not cover.
      skewMicros = keepsSkewAtBoot || Math.abs(skewMicros) < 1_000_000 ? skewMicros : 0;
      process = new SimProcess(cluster, this);
    }
  }

  void destroy() {
    crash();
    destroyed = true;
  }

  void crash() {
    if (process != null) {
      crashSilently();
      cluster.network.onCrash(this);
    }
  }

  void crashSilently() {
    process.alive = false;
    process = null;
    engine.loseUnsynced();
  }

  /** Leaves what a salvage does of a database that cannot be opened. The node must be down. */
  void loseRows() {
    MemoryEngine fresh = new MemoryEngine(cluster.timeline);
    long now = cluster.timeline.wallMicros() + skewMicros;
    var unused = Salvage.copy(null, false, fresh, Metadata.of(metadata), number, now);
    engine.restore(fresh.contents());
  }

  void pause(long nanos) {
    if (process != null) {
      process.pausedUntilNanos = cluster.timeline.nanos() + nanos;
    }
  }

  boolean isServing() {
    return process != null && process.node.isServing();
  }

  DiskImage image() {
    return new DiskImage(engine.contents(), metadata, record);
  }

  void restore(DiskImage image) {
    engine.restore(image.rows);
    metadata = image.metadata;
    record = image.record;
  }

  /** The stored rows and range deletes in a span, as text. */
  List<String> stored(KeySpan span) {
    List<String> entries = new ArrayList<>();
    for (byte space : new byte[] {'d', Key.ROW_SPACE}) {
      byte[] from = span.from().bytes().clone();
      byte[] to = span.to().bytes().clone();
      from[0] = space;
      to[0] = space;
      engine
          .contents()
          .subMap(from, to)
          .forEach(
              (key, value) ->
                  entries.add(
                      HexFormat.of().formatHex(key) + "=" + HexFormat.of().formatHex(value)));
    }
    return entries;
  }

  NodeFiles files(Executor thread) {
    return new NodeFiles() {
      @Override
      public Executor thread() {
        return thread;
      }

      @Override
      public void save(ClusterState state) {
        metadata = state;
      }

      @Override
      public void save(NodeRecord saved) {
        record = saved;
      }
    };
  }
}
