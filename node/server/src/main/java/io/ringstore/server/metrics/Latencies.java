package io.ringstore.server.metrics;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A histogram that one thread writes and any may read. Unlike Micrometer's timers, it costs no
 * atomic instruction and no look at the clock, and needs no library loaded when a node starts.
 */
final class Latencies {
  /** Each bucket's upper bound, inclusive. The last bucket has none. */
  private static final long[] BOUNDS_MICROS = {
    100,
    200,
    500,
    1_000,
    2_000,
    5_000,
    10_000,
    20_000,
    50_000,
    100_000,
    200_000,
    500_000,
    1_000_000,
    2_000_000,
    5_000_000,
    10_000_000,
    Long.MAX_VALUE
  };

  static final int BUCKETS = BOUNDS_MICROS.length;

  /** A count for each bucket, and then the sum in microseconds. */
  private final AtomicLongArray cells = new AtomicLongArray(BUCKETS + 1);

  static double[] boundsSeconds() {
    return Arrays.stream(BOUNDS_MICROS)
        .mapToDouble(micros -> micros == Long.MAX_VALUE ? Double.POSITIVE_INFINITY : micros / 1e6)
        .toArray();
  }

  void record(long micros) {
    int bucket = 0;
    while (micros > BOUNDS_MICROS[bucket]) {
      bucket++;
    }
    cells.setOpaque(bucket, cells.getPlain(bucket) + 1);
    cells.setOpaque(BUCKETS, cells.getPlain(BUCKETS) + micros);
  }

  long count(int bucket) {
    return cells.getOpaque(bucket);
  }

  long sumMicros() {
    return cells.getOpaque(BUCKETS);
  }
}
