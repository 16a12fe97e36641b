package io.ringstore.bench;

import com.google.common.io.MoreFiles;
import io.ringstore.cli.load.Generator;
import io.ringstore.cli.load.Ledger;
import io.ringstore.cli.load.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** The rows whose values are of 1 KiB, and whose tables outgrow memtables or all of memory. */
final class BigTables {
  static final int VALUE_BYTES = 1 << 10;

  /**
   * Windows are this many times as long as usual, so that each takes in flushes and compactions.
   */
  private static final int SUSTAINED = 3;

  private final Trial trial;
  private final Generator generator;

  private BigTables(Trial trial, String keyspace, int rows) throws InterruptedException {
    this.trial = trial;
    this.generator = trial.fill(keyspace, new Ledger(0, rows, VALUE_BYTES));
  }

  static BigTables kib(Trial trial) throws InterruptedException {
    return new BigTables(trial, "kib", trial.options.keys);
  }

  static Figures measureLarge(Trial trial) throws IOException, InterruptedException {
    Figures figures =
        new BigTables(trial, "large", trial.options.largeRows()).measure(Workload.MIXED);
    long diskBytes = 0;
    for (Path file : MoreFiles.fileTraverser().breadthFirst(trial.workspace.cluster())) {
      diskBytes += file.toFile().length();
    }
    return figures
        .with("memory_mib", trial.options.largeMib)
        .with("all_nodes_disk_mib", diskBytes >> 20)
        .with("page_cache_mib", Nodes.kibOf("Cached", Path.of("/proc/meminfo")) >> 10);
  }

  Figures measure(Workload workload) throws IOException, InterruptedException {
    String kind = workload.name().toLowerCase(Locale.ROOT);
    Figures figures =
        trial.measure(
            kind + " of 1 KiB",
            trial.warmUp(trial.hasMeasured(kind)).dividedBy(SUSTAINED),
            1,
            length -> generator.run(workload, length.multipliedBy(SUSTAINED)).await());
    if (workload == Workload.WRITE) {
      Trial.requireEveryRow(generator.readAll().await(), generator.ledger());
    }
    TableCheck.requireNoFaults(generator.ledger());
    return figures;
  }
}
