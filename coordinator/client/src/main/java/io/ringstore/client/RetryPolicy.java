package io.ringstore.client;

import io.ringstore.v1.Failure;
import io.ringstore.v1.Reason;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How often, and how soon, a failed read or stamped write is sent again. */
final class RetryPolicy {
  static final int MOST_ATTEMPTS = 10;

  private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long AMPLE_ATTEMPT_MILLIS = 5_000;

  private RetryPolicy() {}

  /** The number of attempts after which a failure for this reason is final. */
  static int attemptsFor(Reason reason) {
    return switch (reason) {
      case NODE_UNAVAILABLE, OVERLOADED, TIMEOUT -> MOST_ATTEMPTS;
      case CLOCK_SKEW, STAMP_OUT_OF_RANGE -> 5;
      // Another node may see things differently, but waiting would only hide the message.
      case NOT_ENOUGH_REPLICAS, NOT_INITIALIZED -> 3;
      default -> 1;
    };
  }

  /** The first retry goes to another node at once, unless the cluster asked for a pause. */
  static long pauseNanos(Reason reason, int attempts) {
    if (attempts == 1 && reason != Reason.OVERLOADED) {
      return 0;
    }
    long ceiling = Math.min(LONGEST_PAUSE_NANOS, FIRST_PAUSE_NANOS << attempts);
    return ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling);
  }

  /**
   * The time that a node gets for one attempt. It ends early enough for the node's explanation to
   * arrive and, under a long deadline, for a second node to try.
   */
  static int attemptMillis(long remainingNanos) {
    long remaining = remainingNanos / 1_000_000;
    long share = Math.min(remaining * 9 / 10, Math.max(AMPLE_ATTEMPT_MILLIS, remaining / 2));
    return (int) Math.max(1, share);
  }

  /** A node's own explanation says more than a later failure to reach some other node. */
  static Failure moreTelling(@Nullable Failure earlier, Failure later) {
    boolean keep =
        earlier != null
            && later.getReason() == Reason.NODE_UNAVAILABLE
            && earlier.getReason() != Reason.NODE_UNAVAILABLE
            && earlier.getReason() != Reason.STAMP_OUT_OF_RANGE;
    return earlier != null && keep ? earlier : later;
  }
}
