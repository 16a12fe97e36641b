package io.ringstore.bench;

import static java.lang.Double.NaN;

import com.google.common.collect.Comparators;
import io.ringstore.cli.load.Generator;
import io.ringstore.cli.load.Ledger;
import io.ringstore.cli.load.Tally;
import io.ringstore.cli.load.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import org.HdrHistogram.Histogram;

/** The rows that measure a fourth node's join. Each run needs a cluster of its own. */
final class Joins {
  private static final String KEYSPACE = "growth";
  private static final String LOAD_KEYSPACE = "growth_load";
  private static final Duration REST = Duration.ofSeconds(10);

  /** A run of the load cannot be cut short, so it is made of pieces, with and without a join. */
  private static final Duration PIECE = Duration.ofMillis(500);

  private final Trial trial;
  private final Options options;
  private final Duration warmUp;
  private final Generator stored;

  /** Fills the table that is to move. At RF 3 on three nodes, each node holds every row. */
  Joins(Trial trial, Duration warmUp) throws InterruptedException {
    this.trial = trial;
    this.options = trial.options;
    this.warmUp = warmUp;
    this.stored = trial.fill(KEYSPACE, new Ledger(0, options.joinMib << 10, BigTables.VALUE_BYTES));
  }

  Figures measureTime() throws IOException, InterruptedException {
    Growth growth = trial.store.growth(options, trial.workspace);
    growth.rest();
    Thread.sleep(Comparators.min(warmUp, REST).toMillis());
    trial.note("joining a fourth node");
    Figures figures = growth.join().figures();
    trial.note("joined in " + figures.value() + " s, " + figures.counts());
    requireWhole(stored);
    return figures;
  }

  /** The 99th percentile of a mixed load from the launch until the node is normal, and before. */
  Figures measureLatency() throws IOException, InterruptedException {
    Generator load = trial.fill(LOAD_KEYSPACE, new Ledger(0, options.keys, Options.VALUE_BYTES));
    trial.note("mixed, warming for " + warmUp.toSeconds() + " s");
    load.run(Workload.MIXED, warmUp).await();
    long end = System.nanoTime() + options.window().multipliedBy(options.windows).toNanos();
    Tally usual = runUntil(load, () -> System.nanoTime() - end >= 0);

    trial.note("joining a fourth node under load");
    FutureTask<Growth.Timing> join =
        new FutureTask<>(trial.store.growth(options, trial.workspace)::join);
    new Thread(join, "join").start();
    Tally during = runUntil(load, join::isDone);
    Growth.Timing timing;
    try {
      timing = join.get();
    } catch (ExecutionException e) {
      throw new IOException("the join failed", e);
    }
    requireWhole(load);
    requireWhole(stored);
    return new Figures(
            during.millisAt(99),
            during.millisAt(50),
            during.millisAt(99),
            NaN,
            during.failed(),
            usual.millisAt(99),
            Map.of())
        .with("join_ms", timing.toNormal().toMillis())
        .with("ops_per_s", Math.round(during.perSecond()))
        .with("usual_ops_per_s", Math.round(usual.perSecond()));
  }

  private static Tally runUntil(Generator load, BooleanSupplier over) throws InterruptedException {
    Histogram latency = new Histogram(3);
    Duration elapsed = Duration.ZERO;
    long failed = 0;
    do {
      Tally piece = load.run(Workload.MIXED, PIECE).await();
      latency.add(piece.latencyMicros());
      elapsed = elapsed.plus(piece.elapsed());
      failed += piece.failed();
    } while (!over.getAsBoolean());
    return new Tally(elapsed, latency, failed, null);
  }

  private static void requireWhole(Generator table) throws InterruptedException {
    Trial.requireEveryRow(table.readAll().await(), table.ledger());
    TableCheck.requireNoFaults(table.ledger());
  }
}
