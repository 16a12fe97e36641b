package io.ringstore.bench;

import com.google.errorprone.annotations.Immutable;
import io.ringstore.cli.load.Workload;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of the comparison, in the order in which they are measured. */
enum Row {
  START("s", Setup.USUAL, Trial::startFigures),
  WRITE("ops/s", Setup.USUAL, trial -> trial.measure(Workload.WRITE, false)),
  READ("ops/s", Setup.USUAL, trial -> trial.measure(Workload.READ, false)),
  MIXED("ops/s", Setup.USUAL, trial -> trial.measure(Workload.MIXED, false)),
  SERIAL("ms", Setup.USUAL, trial -> new Latencies(trial).serial()),
  TAIL("ms", Setup.USUAL, trial -> new Latencies(trial).tail()),
  UNARY_WRITE("ops/s", Setup.USUAL, trial -> trial.measure(Workload.WRITE, true)),
  UNARY_READ("ops/s", Setup.USUAL, trial -> trial.measure(Workload.READ, true)),
  SLICE("ops/s", Setup.USUAL, trial -> trial.measure(Workload.SLICE, false)),
  SCAN("rows/s", Setup.USUAL, Trial::measureScan),
  SHELL_GET("s", Setup.USUAL, trial -> new Latencies(trial).shell(true)),
  SHELL_STATUS("s", Setup.USUAL, trial -> new Latencies(trial).shell(false)),
  YCSB_A("ops/s", Setup.USUAL, trial -> trial.ycsb().measure('a')),
  YCSB_B("ops/s", Setup.USUAL, trial -> trial.ycsb().measure('b')),
  YCSB_C("ops/s", Setup.USUAL, trial -> trial.ycsb().measure('c')),
  YCSB_F("ops/s", Setup.USUAL, trial -> trial.ycsb().measure('f')),
  YCSB_D("ops/s", Setup.USUAL, trial -> trial.ycsb().measure('d')),
  YCSB_E("ops/s", Setup.USUAL, trial -> trial.ycsb().measure('e')),
  WRITE_1K("ops/s", Setup.USUAL, trial -> trial.kib().measure(Workload.WRITE)),
  READ_1K("ops/s", Setup.USUAL, trial -> trial.kib().measure(Workload.READ)),
  IMPORT("rows/s", Setup.USUAL, "Java client", trial -> trial.transfers().measureImport()),
  EXPORT("rows/s", Setup.USUAL, "Java client", trial -> trial.transfers().measureExport()),
  SLOW_DISK("ops/s", Setup.SLOW_DISK, trial -> trial.measure(Workload.WRITE, false)),
  REPAIR("s", Setup.REPAIR, trial -> trial.repairs().measureAgreeing()),
  IDLE("% of a core", Setup.REPAIR, trial -> trial.repairs().measureIdle()),
  REPAIR_MISSING("s", Setup.REPAIR, trial -> trial.repairs().measureMissing()),
  REPAIR_COST("ops/s", Setup.REPAIR, "repair off", trial -> trial.repairs().measureCost()),
  REPAIR_10X("s", Setup.REPAIR, "a tenth", trial -> trial.repairs().measureTenfold()),
  TLS_WRITE("ops/s", Setup.TLS, "plaintext", Row::onTwoClusters),
  TLS_READ("ops/s", Setup.TLS, "plaintext", Row::onTwoClusters),
  CAS("ops/s", Setup.CONDITIONAL, trial -> new Uncontended(trial).measure()),
  HOT_COUNTER("ops/s", Setup.CONDITIONAL, trial -> new HotCounter(trial).measure()),
  JOIN("s", Setup.JOIN, trial -> trial.joins().measureTime()),
  JOIN_P99("ms", Setup.JOIN, "no join", trial -> trial.joins().measureLatency()),
  CONNECTIONS_1000("ops/s", Setup.SCALING, "three", trial -> new Scaling(trial).connections()),
  ROWS_10X("ops/s", Setup.SCALING, "a tenth", trial -> new Scaling(trial).tenfoldRows()),
  VALUE_1M("MiB/s", Setup.SCALING, "1 KiB values", trial -> new Scaling(trial).largeValues()),
  TABLES_500("ops/s", Setup.SCALING, "one table", trial -> new Scaling(trial).tables()),
  NODES_6("ops/s", Setup.SIX_NODES, "three nodes", trial -> new Scaling(trial).sixNodes()),
  LARGE("ops/s", Setup.LARGE, BigTables::measureLarge);

  /** Rows with the same setup share a cluster, unless they change it for good. */
  enum Setup {
    USUAL,
    /** Each of Ringstore's fsyncs takes 2 ms longer. Cassandra has its usual cluster. */
    SLOW_DISK,
    /** Repairs depend on how much the nodes hold. */
    REPAIR,
    TLS,
    /** Cassandra needs other settings for conditional writes. */
    CONDITIONAL,
    /** A new cluster for each run. */
    JOIN,
    SCALING,
    SIX_NODES,
    /** Both stores get the same, small amount of memory. */
    LARGE
  }

  @Immutable
  interface Method {
    Figures measure(Trial trial) throws IOException, InterruptedException;
  }

  /** A rate, or else something of which less is better. */
  final String unit;

  private final Setup setup;
  private final @Nullable String baseline;
  private final Method method;

  Row(String unit, Setup setup, Method method) {
    this(unit, setup, null, method);
  }

  Row(String unit, Setup setup, @Nullable String baseline, Method method) {
    this.unit = unit;
    this.setup = setup;
    this.baseline = baseline;
    this.method = method;
  }

  /** The ratio to Cassandra that the project aims for, or NaN. */
  double goal() {
    return switch (this) {
      case SHELL_GET, SHELL_STATUS -> 1;
      case UNARY_WRITE, SERIAL, SLOW_DISK, LARGE, JOIN -> 2;
      case WRITE_1K -> 2.5;
      case START, TAIL, UNARY_READ, SLICE, SCAN -> 3;
      case YCSB_A, YCSB_B, YCSB_C, YCSB_D, YCSB_E, YCSB_F -> 3;
      case WRITE -> 4;
      case MIXED, READ_1K, CAS, REPAIR_MISSING -> 5;
      case READ -> 8;
      case HOT_COUNTER -> 10;
      case REPAIR -> 20;
      default -> Double.NaN;
    };
  }

  boolean lessIsBetter() {
    return !unit.endsWith("/s");
  }

  boolean isRingstoreOnly() {
    return this == IDLE || baseline != null;
  }

  /** What the row is held against, if that is Ringstore itself rather than Cassandra. */
  Optional<String> baseline() {
    return Optional.ofNullable(baseline);
  }

  Setup setup(Side side) {
    return setup == Setup.SLOW_DISK && side == Side.CASSANDRA ? Setup.USUAL : setup;
  }

  Figures measure(Trial trial) throws IOException, InterruptedException {
    return method.measure(trial);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  @SuppressWarnings("DoNotCallSuggester")
  private static Figures onTwoClusters(Trial trial) {
    throw new IllegalStateException("TlsCost measures this row");
  }
}
