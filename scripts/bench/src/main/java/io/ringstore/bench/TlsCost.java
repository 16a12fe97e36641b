package io.ringstore.bench;

import io.ringstore.cli.load.Generator;
import io.ringstore.cli.load.Layout;
import io.ringstore.cli.load.Ledger;
import io.ringstore.cli.load.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds a secure cluster against a plaintext one. Both run at once and take their windows in turn,
 * so that a machine whose speed drifts favours neither.
 */
final class TlsCost {
  /** Lets the flushes and compactions of one cluster's window end before the other's begins. */
  private static final Duration SETTLING = Duration.ofSeconds(1);

  private final Trial trial;
  private final Ledger ledger;
  private final Generator generator;

  private TlsCost(Options options, Workspace workspace, Store store) throws InterruptedException {
    trial = new Trial(options, Side.RINGSTORE, workspace, store, List.of());
    ledger = trial.filled(Layout.NARROW);
    generator = Trial.generator(store.open(Trial.KEYSPACE, Layout.NARROW), ledger);
  }

  static void measure(Options options, List<Row> rows, Report report)
      throws IOException, InterruptedException {
    try (Workspace plainSpace = new Workspace(options.dir);
        Workspace secureSpace = new Workspace(options.dir);
        Store plainStore = RingstoreStore.start(options, plainSpace, Row.Setup.USUAL);
        Store secureStore =
            RingstoreStore.start(
                options, secureSpace, options.basePort + Options.NODES, Row.Setup.TLS)) {
      TlsCost plain = new TlsCost(options, plainSpace, plainStore);
      TlsCost secure = new TlsCost(options, secureSpace, secureStore);
      for (Row row : rows) {
        report.add(
            row, Side.RINGSTORE, secure.against(plain, row), secure.trial.nodes.peakResidentMib());
      }
    }
  }

  private Figures against(TlsCost plain, Row row) throws IOException, InterruptedException {
    Workload workload = row == Row.TLS_WRITE ? Workload.WRITE : Workload.READ;
    Duration warmUp = Side.RINGSTORE.warmUp(trial.options);
    trial.note(row + ", warming each cluster for " + warmUp.toSeconds() + " s");
    for (TlsCost each : List.of(plain, this)) {
      var unused = each.generator.run(workload, warmUp).await();
    }
    List<Figures> windows = new ArrayList<>();
    for (int i = 0; i < trial.options.windows; i++) {
      Figures baseline = plain.window(row, workload);
      windows.add(window(row, workload).against(baseline));
    }
    trial.note(
        row
            + ", windows "
            + windows.stream()
                .map(w -> Math.round(w.value()) + "/" + Math.round(w.baseline()))
                .toList());
    for (TlsCost each : List.of(plain, this)) {
      Trial.requireEveryRow(each.generator.readAll().await(), each.ledger);
      TableCheck.requireNoFaults(each.ledger);
    }
    return Figures.median(windows);
  }

  private Figures window(Row row, Workload workload) throws IOException, InterruptedException {
    Thread.sleep(SETTLING.toMillis());
    return trial.window(row.toString(), 1, length -> generator.run(workload, length).await());
  }
}
