package io.ringstore.bench;

import io.ringstore.cli.load.Workload;
import java.io.IOException;
import java.util.Locale;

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
  EXPORT("rows/s");

  /** Seconds, where less is better, or a rate. */
  final String unit;

  Row(String unit) {
    this.unit = unit;
  }

  boolean lessIsBetter() {
    return unit.equals("s");
  }

  /** Whether the row is held against Ringstore's own Java client rather than against Cassandra. */
  boolean isRingstoreOnly() {
    return this == IMPORT || this == EXPORT;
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
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
