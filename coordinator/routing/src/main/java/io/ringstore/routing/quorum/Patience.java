package io.ringstore.routing.quorum;

import com.google.common.primitives.Longs;
import java.util.concurrent.TimeUnit;

/** How long one kind of read waits before it also asks a spare replica. One loop owns it. */
public final class Patience {
  private static final long LEAST_NANOS = TimeUnit.MILLISECONDS.toNanos(15);
  private static final long MOST_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  private long averageNanos = LEAST_NANOS;

  /** Several times the usual, so that a busy cluster does not add to its own load. */
  long nanos() {
    return Longs.constrainToRange(5 * averageNanos, LEAST_NANOS, MOST_NANOS);
  }

  void record(long tookNanos) {
    averageNanos += (Math.min(tookNanos, MOST_NANOS) - averageNanos) / 128;
  }
}
