package io.ringstore.bench;

import static java.lang.Double.NaN;

import io.ringstore.cli.load.Generator;
import io.ringstore.cli.load.Ledger;
import io.ringstore.cli.load.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that measure repair. At RF 3 on three nodes, each node holds every row. */
final class Repairs {
  private static final String KEYSPACE = "repair";
  private static final String TENFOLD_KEYSPACE = "repair_tenfold";
  private static final int ROWS_PER_MISSING_ROW = 1_000;

  private final Trial trial;
  private final Options options;
  private final Replicas replicas;
  private final Duration warmUp;
  private final Generator generator;
  private @Nullable Figures agreeing;

  /** Fills the table that the rows share. */
  Repairs(Trial trial, Duration warmUp) throws InterruptedException {
    this.trial = trial;
    this.options = trial.options;
    this.replicas = trial.store.replicas(options, trial.workspace);
    this.warmUp = warmUp;
    this.generator = fill(KEYSPACE, 0, options.repairRows);
  }

  Figures measureAgreeing() throws IOException, InterruptedException {
    if (agreeing == null) {
      agreeing = measureAgreeing(KEYSPACE);
    }
    return agreeing;
  }

  Figures measureTenfold() throws IOException, InterruptedException {
    Figures tenth = measureAgreeing();
    fill(TENFOLD_KEYSPACE, 0, 10 * options.repairRows);
    return measureAgreeing(TENFOLD_KEYSPACE).against(tenth);
  }

  Figures measureMissing() throws IOException, InterruptedException {
    int missing = Math.max(1, options.repairRows / ROWS_PER_MISSING_ROW);
    replicas.setSelfHealing(false);
    warm(KEYSPACE);
    List<Figures> runs = new ArrayList<>();
    for (int i = 0; i < options.repeats; i++) {
      long firstKey = options.repairRows + (long) i * missing;
      runs.add(replicas.repairMissing(KEYSPACE, missing, () -> fill(KEYSPACE, firstKey, missing)));
    }
    replicas.setSelfHealing(true);
    return median("repairs of " + missing + " missing rows", runs);
  }

  /**
   * Every run is on restarted nodes. The order (off, on, on, off...) keeps a drift, such as that of
   * a growing database, from favouring one setting.
   */
  Figures measureCost() throws IOException, InterruptedException {
    List<Figures> with = new ArrayList<>();
    List<Figures> without = new ArrayList<>();
    for (int run = 0; run < 2 * options.repeats; run++) {
      boolean on = (run + 1) / 2 % 2 == 1;
      replicas.setBackgroundRepair(on);
      String kind = "write run " + (run + 1) + (on ? " with" : " without") + " background repair";
      (on ? with : without)
          .add(trial.measure(kind, warmUp, 1, time -> generator.run(Workload.WRITE, time).await()));
    }
    replicas.setBackgroundRepair(true);
    TableCheck.requireNoFaults(generator.ledger());
    return Figures.median(with).against(Figures.median(without));
  }

  /** The mean of the nodes, over one stretch as long as all windows together. */
  Figures measureIdle() throws IOException, InterruptedException {
    Duration settling = warmUp.multipliedBy(2);
    trial.note("idle, settling for " + settling.toSeconds() + " s");
    Thread.sleep(settling.toMillis());
    long start = System.nanoTime();
    Duration before = trial.nodes.cpu();
    Thread.sleep(options.window().multipliedBy(options.windows).toMillis());
    double usedNanos = trial.nodes.cpu().minus(before).toNanos();
    return Figures.of(100 * usedNanos / Options.NODES / (System.nanoTime() - start), NaN);
  }

  private Figures measureAgreeing(String keyspace) throws IOException, InterruptedException {
    warm(keyspace);
    List<Figures> runs = new ArrayList<>();
    for (int i = 0; i < options.repeats; i++) {
      runs.add(replicas.repair(keyspace));
    }
    return median("repairs of " + keyspace, runs);
  }

  /** Repairs at least once, which also leaves the replicas in agreement. */
  private void warm(String keyspace) throws IOException, InterruptedException {
    long start = System.nanoTime();
    do {
      replicas.repair(keyspace);
    } while (System.nanoTime() - start < warmUp.dividedBy(2).toNanos());
  }

  private Figures median(String what, List<Figures> runs) {
    trial.note(what + ", seconds " + runs.stream().map(Figures::value).toList());
    return Figures.median(runs);
  }

  private Generator fill(String keyspace, long firstKey, int rows) throws InterruptedException {
    return trial.fill(keyspace, new Ledger(firstKey, rows, Options.VALUE_BYTES));
  }
}
