package io.ringstore.storage;

import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Tells a reader whether a commit to a token overlapped its read. A commit shows in the rows a
 * moment before it shows in the digests, so only a read that none overlapped saw the two agree.
 * Tokens share counters, which can only make a quiet token look busy. Thread-safe.
 */
final class Activity {
  private static final int STRIPES = 4_096;
  private static final long BEGUN = 1L << 32;
  private static final long BUSY = -1;

  /** How many changes have begun, in the high half, and how many are under way, in the low. */
  private final AtomicLongArray counters = new AtomicLongArray(STRIPES);

  void begin(List<Delta> deltas) {
    for (Delta delta : deltas) {
      counters.addAndGet(stripe(delta.token), BEGUN + 1);
    }
  }

  void end(List<Delta> deltas) {
    for (Delta delta : deltas) {
      counters.decrementAndGet(stripe(delta.token));
    }
  }

  /** Take it before a read, and show it to {@link #isStillQuiet} after. */
  long quietSince(long token) {
    long counter = counters.get(stripe(token));
    return (int) counter == 0 ? counter : BUSY;
  }

  boolean isStillQuiet(long token, long since) {
    return since != BUSY && counters.get(stripe(token)) == since;
  }

  private static int stripe(long token) {
    return (int) token & (STRIPES - 1);
  }
}
