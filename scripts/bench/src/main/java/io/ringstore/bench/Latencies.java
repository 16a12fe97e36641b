package io.ringstore.bench;

import static com.google.common.base.Preconditions.checkState;

import io.ringstore.cli.load.Generator;
import io.ringstore.cli.load.Layout;
import io.ringstore.cli.load.Ledger;
import io.ringstore.cli.load.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The rows that are about how long an answer takes, rather than how many come. */
record Latencies(Trial trial) {
  private static final double TAIL_SHARE = 0.7;

  /** Enough that a long pause holds up no later start. */
  private static final int TAIL_IN_FLIGHT = 2_048;

  /** The median of one read at a time. */
  Figures serial() throws IOException, InterruptedException {
    Ledger ledger = trial.filled(Layout.NARROW);
    Generator generator =
        Trial.generator(trial.store.open(Trial.KEYSPACE, Layout.NARROW), ledger, 1);
    Figures figures =
        trial.measure(
            "serial",
            trial.warmUp(trial.hasMeasured("read")),
            1,
            length -> generator.run(Workload.READ, length).await());
    TableCheck.requireNoFaults(ledger);
    return figures.valued(figures.p50Millis());
  }

  /** The 99th percentile of the mixed workload, in an open loop. */
  Figures tail() throws IOException, InterruptedException {
    if (trial.options.tailRate == null) {
      checkState(trial.side == Side.CASSANDRA, "Cassandra's rate is missing; give --tail-rate");
      trial.options.tailRate = (int) (TAIL_SHARE * trial.measure(Workload.MIXED, false).value());
    }
    int rate = trial.options.tailRate;
    Ledger ledger = trial.filled(Layout.NARROW);
    Generator generator =
        Trial.generator(trial.store.open(Trial.KEYSPACE, Layout.NARROW), ledger, TAIL_IN_FLIGHT);
    Figures figures =
        trial.measure(
            "tail",
            trial.warmUp(trial.hasMeasured("mixed")),
            1,
            length -> generator.runAt(Workload.MIXED, length, rate).await());
    TableCheck.requireNoFaults(ledger);
    return figures.valued(figures.p99Millis()).with("ops_per_s", rate);
  }

  /** A whole command. Cassandra's is {@code nodetool status} for both rows. */
  Figures shell(boolean get) throws IOException, InterruptedException {
    trial.filled(Layout.NARROW);
    Path scripts = trial.options.root.resolve("scripts");
    String host = RingstoreStore.addresses(trial.options).get(0);
    Object[] command =
        trial.side == Side.CASSANDRA
            ? new Object[] {
              scripts.resolve("bench/peer/cluster"),
              "nodetool",
              trial.workspace.cluster(),
              1,
              "status"
            }
            : get
                ? new Object[] {
                  scripts.resolve("ringstore"),
                  "get",
                  Layout.NARROW.tableIn(Trial.KEYSPACE),
                  "id=1",
                  "--host",
                  host
                }
                : new Object[] {scripts.resolve("ring-status"), "--host", host};
    List<Figures> runs = new ArrayList<>();
    while (runs.size() < trial.options.windows) {
      runs.add(Figures.of(trial.workspace.run(command)));
    }
    return Figures.median(runs);
  }
}
