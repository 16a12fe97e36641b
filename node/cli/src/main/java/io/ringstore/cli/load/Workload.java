package io.ringstore.cli.load;

import io.ringstore.cli.load.Step.Kind;
import java.util.SplittableRandom;

/**
 * A mix of operations. A to F have the proportions of YCSB's core workloads, on rows of one value;
 * the others choose rows uniformly.
 */
public enum Workload {
  /** Half reads and half updates, of skewed rows. */
  A,
  /** 95% reads and 5% updates, of skewed rows. */
  B,
  /** Reads of skewed rows. */
  C,
  /** 95% reads, mostly of the newest rows, and 5% inserts. */
  D,
  /** 95% slices of up to 100 rows, and 5% inserts. */
  E,
  /** Half reads and half read-modify-writes, of skewed rows. */
  F,
  WRITE,
  READ,
  /** Half reads and half writes. */
  MIXED,
  /** Slices of 100 rows. */
  SLICE;

  public static final int SLICE_ROWS = 100;

  /** One minus YCSB's Zipf exponent of 0.99. */
  private static final double FLATNESS = 0.01;

  /** A prime above any row count, so that multiplying by it shuffles the rows. */
  private static final long SHUFFLE = 2_147_483_647;

  public Layout layout() {
    return this == E || this == SLICE ? Layout.WIDE : Layout.NARROW;
  }

  Step next(SplittableRandom random, Ledger ledger) {
    int rows = ledger.rows();
    int percent = random.nextInt(100);
    return switch (this) {
      case A -> new Step(percent < 50 ? Kind.READ : Kind.WRITE, skewed(random, rows));
      case B -> new Step(percent < 95 ? Kind.READ : Kind.WRITE, skewed(random, rows));
      case C -> new Step(Kind.READ, skewed(random, rows));
      case D ->
          percent < 95
              ? new Step(Kind.READ, rows - 1 - rank(random, rows))
              : new Step(Kind.WRITE, ledger.append());
      case E ->
          percent < 95
              ? slice(skewed(random, rows), 1 + random.nextInt(SLICE_ROWS), rows)
              : new Step(Kind.WRITE, ledger.append());
      case F -> new Step(percent < 50 ? Kind.READ : Kind.READ_THEN_WRITE, skewed(random, rows));
      case WRITE -> new Step(Kind.WRITE, random.nextInt(rows));
      case READ -> new Step(Kind.READ, random.nextInt(rows));
      case MIXED -> new Step(percent < 50 ? Kind.READ : Kind.WRITE, random.nextInt(rows));
      case SLICE -> slice(random.nextInt(rows), SLICE_ROWS, rows);
    };
  }

  /** A slice that holds {@code row}, moved back if it would pass the end of the partition. */
  private static Step slice(int row, int count, int rows) {
    int start = row - row % Layout.PARTITION_ROWS;
    int end = Math.min(rows, start + Layout.PARTITION_ROWS);
    int first = Math.max(start, Math.min(row, end - count));
    return new Step(Kind.SLICE, first, Math.min(count, end - first));
  }

  private static int skewed(SplittableRandom random, int rows) {
    return (int) (rank(random, rows) * SHUFFLE % rows);
  }

  /** A rank from 0, by the inverse of the continuous form of Zipf's distribution. */
  private static int rank(SplittableRandom random, int rows) {
    double span = Math.pow(rows + 1.0, FLATNESS) - 1;
    double rank = Math.pow(1 + span * random.nextDouble(), 1 / FLATNESS) - 1;
    return Math.min(rows - 1, (int) rank);
  }
}
