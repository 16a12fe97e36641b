package io.ringstore.bench;

import static java.lang.Double.NaN;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.cli.load.Driver;
import io.ringstore.cli.load.Generator;
import io.ringstore.cli.load.Generator.Checks;
import io.ringstore.cli.load.Layout;
import io.ringstore.cli.load.Ledger;
import io.ringstore.cli.load.Tally;
import io.ringstore.cli.load.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One running store under measurement. It fills tables and warms each kind of work as needed. */
final class Trial {
  static final String KEYSPACE = "bench";

  /** Keeps the store busy for about as long as it is told. */
  interface Load {
    Tally run(Duration length) throws InterruptedException;
  }

  final Options options;
  final Workspace workspace;
  final Store store;
  final Nodes nodes;

  final Side side;
  private final List<Duration> startTimes;
  private final Map<Layout, Ledger> ledgers = new EnumMap<>(Layout.class);

  /** By kind of work. Rows that need the same figures share them. */
  private final Map<String, Figures> measured = new HashMap<>();

  private Duration loaded = Duration.ZERO;
  private @Nullable Transfers transfers;
  private @Nullable Repairs repairs;
  private @Nullable Ycsb ycsb;
  private @Nullable BigTables kib;

  Trial(Options options, Side side, Workspace workspace, Store store, List<Duration> startTimes) {
    this.options = options;
    this.side = side;
    this.workspace = workspace;
    this.store = store;
    this.nodes = new Nodes(workspace.cluster());
    this.startTimes = startTimes;
  }

  Figures startFigures() {
    return Figures.median(startTimes.stream().map(Figures::of).toList());
  }

  /** A store with no separate unary calls answers with the figures of its client. */
  Figures measure(Workload workload, boolean unary) throws IOException, InterruptedException {
    Ledger ledger = filled(workload.layout());
    Optional<Driver> plain = unary ? store.openUnary(KEYSPACE) : Optional.empty();
    Generator generator =
        generator(plain.orElseGet(() -> store.open(KEYSPACE, workload.layout())), ledger);
    String kind = (plain.isPresent() ? "unary-" : "") + workload.name().toLowerCase(Locale.ROOT);
    boolean familiar = workload == Workload.MIXED && hasMeasured("write") && hasMeasured("read");
    Figures figures =
        measure(kind, warmUp(familiar), 1, length -> generator.run(workload, length).await());
    if (workload == Workload.WRITE) {
      // Nothing else in this row reads what it wrote.
      requireEveryRow(generator.readAll().await(), ledger);
    }
    TableCheck.requireNoFaults(ledger);
    return figures;
  }

  Figures measureScan() throws IOException, InterruptedException {
    return measureScan(KEYSPACE, filled(Layout.NARROW));
  }

  Figures measureScan(String keyspace, Ledger ledger) throws IOException, InterruptedException {
    return measure(
        "scan of " + keyspace,
        warmUp(false),
        ledger.rows(),
        length -> Scans.run(store, keyspace, ledger, length));
  }

  Transfers transfers() throws IOException, InterruptedException {
    if (transfers == null) {
      transfers = Transfers.importRows(this);
    }
    return transfers;
  }

  Repairs repairs() throws InterruptedException {
    if (repairs == null) {
      repairs = new Repairs(this, side.warmUp(options));
    }
    return repairs;
  }

  Ycsb ycsb() throws InterruptedException {
    if (ycsb == null) {
      ycsb = new Ycsb(this);
    }
    return ycsb;
  }

  BigTables kib() throws InterruptedException {
    if (kib == null) {
      kib = BigTables.kib(this);
    }
    return kib;
  }

  boolean hasMeasured(String kind) {
    return measured.containsKey(kind);
  }

  Joins joins() throws InterruptedException {
    return new Joins(this, side.warmUp(options));
  }

  /** Writes every row of the ledger to a keyspace's narrow table. */
  Generator fill(String keyspace, Ledger ledger) throws InterruptedException {
    note("writing " + ledger.rows() + " rows to " + Layout.NARROW.tableIn(keyspace));
    Generator filler = generator(store.open(keyspace, Layout.NARROW), ledger);
    requireEveryRow(filler.fill().await(), ledger);
    return filler;
  }

  static Generator generator(Driver driver, Ledger ledger) {
    return generator(driver, ledger, Options.IN_FLIGHT);
  }

  static Generator generator(Driver driver, Ledger ledger, int inFlight) {
    return new Generator(driver, ledger, inFlight, Checks.FRESHNESS, 0);
  }

  static void requireEveryRow(Tally sweep, Ledger ledger) {
    if (sweep.operations() < ledger.rows()) {
      throw new IllegalStateException("could not reach every row: " + sweep.lastError());
    }
  }

  void note(String progress) {
    System.err.println(side + ": " + progress);
  }

  /** {@code scale} is how many of the row's units one operation of the load stands for. */
  Figures measure(String kind, Duration warmUp, int scale, Load load)
      throws IOException, InterruptedException {
    Figures known = measured.get(kind);
    if (known != null) {
      return known;
    }
    note(kind + ", warming for " + warmUp.toSeconds() + " s");
    loaded = loaded.plus(load.run(warmUp).elapsed());
    List<Figures> windows = new ArrayList<>();
    for (int i = 0; i < options.windows; i++) {
      windows.add(window(kind, scale, load));
    }
    note(kind + ", windows " + windows.stream().map(w -> Math.round(w.value())).toList());
    Figures median = Figures.median(windows);
    measured.put(kind, median);
    return median;
  }

  Figures window(String kind, int scale, Load load) throws IOException, InterruptedException {
    Duration cpuBefore = nodes.cpu();
    Tally tally = load.run(options.window());
    if (tally.operations() == 0) {
      throw new IllegalStateException("no " + kind + " succeeded: " + tally.lastError());
    }
    double cpuMicros = nodes.cpu().minus(cpuBefore).toNanos() / 1e3;
    return new Figures(
        tally.perSecond() * scale,
        tally.millisAt(50),
        tally.millisAt(99),
        cpuMicros / tally.operations() / scale,
        tally.failed(),
        NaN,
        Map.of());
  }

  /** At least half of the full warm-up for a new kind of work, and all of it in total. */
  Duration warmUp(boolean familiar) {
    Duration full = side.warmUp(options);
    return Comparators.max(full.minus(loaded), full.dividedBy(familiar ? 10 : 2));
  }

  @CanIgnoreReturnValue
  Ledger filled(Layout layout) throws InterruptedException {
    Ledger ledger = ledgers.get(layout);
    if (ledger == null) {
      note("filling " + layout.tableIn(KEYSPACE));
      ledger = new Ledger(0, options.keys, Options.VALUE_BYTES);
      Tally fill = generator(store.open(KEYSPACE, layout), ledger).fill().await();
      requireEveryRow(fill, ledger);
      loaded = loaded.plus(fill.elapsed());
      ledgers.put(layout, ledger);
    }
    return ledger;
  }
}
