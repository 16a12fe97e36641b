package io.ringstore.bench;

import io.ringstore.cli.load.Workload;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;

/**
 * The rows of the comparison, in the order in which they are measured. To add one, add a constant
 * and its case in {@link #measure}.
 */
enum Row {
  START("s"),
  WRITE("ops/s"),
  READ("ops/s"),
  MIXED("ops/s"),
  UNARY_WRITE("ops/s"),
  UNARY_READ("ops/s"),
  SLICE("ops/s"),
  SCAN("rows/s"),
  IMPORT("rows/s"),
  EXPORT("rows/s"),
  REPAIR("s"),
  IDLE("% of a core"),
  REPAIR_MISSING("s"),
  REPAIR_COST("ops/s"),
  REPAIR_10X("s"),
  TLS_WRITE("ops/s"),
  TLS_READ("ops/s"),
  CAS("ops/s"),
  HOT_COUNTER("ops/s"),
  JOIN("s"),
  JOIN_P99("ms");

  /** A rate, or else something of which less is better. */
  final String unit;

  Row(String unit) {
    this.unit = unit;
  }

  boolean lessIsBetter() {
    return !unit.endsWith("/s");
  }

  boolean isRingstoreOnly() {
    return this == IDLE || baseline().isPresent();
  }

  /** What the row is held against, if that is Ringstore itself rather than Cassandra. */
  Optional<String> baseline() {
    return switch (this) {
      case IMPORT, EXPORT -> Optional.of("Java client");
      case REPAIR_COST -> Optional.of("repair off");
      case REPAIR_10X -> Optional.of("a tenth");
      case JOIN_P99 -> Optional.of("no join");
      case TLS_WRITE, TLS_READ -> Optional.of("plaintext");
      default -> Optional.empty();
    };
  }

  /**
   * Rows with the same leader share a cluster. Repairs depend on how much the nodes hold, Cassandra
   * needs other settings for conditional writes, and a join changes the cluster for good.
   */
  Row leader() {
    if (this == CAS || this == HOT_COUNTER) {
      return CAS;
    }
    if (this == TLS_WRITE || this == TLS_READ) {
      return TLS_WRITE;
    }
    return isJoin() ? this : EnumSet.range(REPAIR, REPAIR_10X).contains(this) ? REPAIR : START;
  }

  boolean isJoin() {
    return this == JOIN || this == JOIN_P99;
  }

  Figures measure(Trial trial) throws IOException, InterruptedException {
    return switch (this) {
      case START -> trial.startFigures();
      case WRITE -> trial.measure(Workload.WRITE, false);
      case READ -> trial.measure(Workload.READ, false);
      case MIXED -> trial.measure(Workload.MIXED, false);
      case UNARY_WRITE -> trial.measure(Workload.WRITE, true);
      case UNARY_READ -> trial.measure(Workload.READ, true);
      case SLICE -> trial.measure(Workload.SLICE, false);
      case SCAN -> trial.measureScan();
      case IMPORT -> trial.transfers().measureImport();
      case EXPORT -> trial.transfers().measureExport();
      case REPAIR -> trial.repairs().measureAgreeing();
      case IDLE -> trial.repairs().measureIdle();
      case REPAIR_MISSING -> trial.repairs().measureMissing();
      case REPAIR_COST -> trial.repairs().measureCost();
      case REPAIR_10X -> trial.repairs().measureTenfold();
      case TLS_WRITE, TLS_READ -> throw new IllegalStateException(this + " takes two clusters");
      case CAS -> new Uncontended(trial).measure();
      case HOT_COUNTER -> new HotCounter(trial).measure();
      case JOIN -> trial.joins().measureTime();
      case JOIN_P99 -> trial.joins().measureLatency();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
