package io.ringstore.client;

import io.ringstore.model.failure.Limits;

/**
 * Issues stamps from the times that nodes report and the monotonic clock. The local wall clock is
 * never read. Stamps rise strictly, and stay above every time reported. Its event loop owns it.
 */
final class StampClock {
  /**
   * A stamp and the moment of its issue.
   *
   * @param issueMicros on the monotonic clock; no two stamps share one
   */
  record Stamp(long micros, long issueMicros) {}

  /** A stamp that was this far behind the cluster's time is wrong: half of the nodes' bound. */
  private static final long TOLERANCE_MICROS = 250_000;

  /** A smaller change of the offset is network jitter, not a step of either clock. */
  private static final long STEP_MICROS = 100_000;

  /** The monotonic clock is taken to gain at most one part in this many on the cluster's. */
  private static final long DRIFT_DIVISOR = 1_000;

  /**
   * Cluster time minus monotonic time. A frame can only arrive late, so the greatest reading is the
   * best; it is let down slowly in case the monotonic clock runs fast.
   */
  private long offsetMicros;

  /** The offset just after its last step. One value for all corrections keeps them in order. */
  private long steppedOffsetMicros;

  private long driftedToMicros;
  private long lastReportedMicros;
  private long lastReadingMicros;
  private boolean lastConfirmed;

  /** Whether a node that was checked against its peers has ever agreed with the offset. */
  private boolean vouchedFor;

  private long lastIssueMicros = Long.MIN_VALUE;
  private long floorMicros;

  boolean isSet() {
    return floorMicros != 0;
  }

  /** Takes the time in a frame that has just arrived; 0 says that its node has none. */
  void observe(long timeMicros, boolean confirmed, long nowNanos) {
    if (timeMicros <= 0) {
      return;
    }
    long nowMicros = nowNanos / 1_000;
    long reading = timeMicros - nowMicros;
    // One node that starts alone with a wrong clock must not carry every client's stamps away.
    if (vouchedFor && !confirmed && reading - offsetMicros > Limits.CLOCK_BOUND_MICROS) {
      return;
    }
    if (isSet()) {
      long drift = (nowMicros - driftedToMicros) / DRIFT_DIVISOR;
      driftedToMicros += drift * DRIFT_DIVISOR;
      offsetMicros = Math.max(reading, offsetMicros - drift);
    } else {
      driftedToMicros = nowMicros;
      offsetMicros = reading;
    }
    if (Math.abs(offsetMicros - steppedOffsetMicros) > STEP_MICROS) {
      steppedOffsetMicros = offsetMicros;
    }
    vouchedFor |= confirmed && offsetMicros - reading <= Limits.CLOCK_BOUND_MICROS;
    lastReportedMicros = timeMicros;
    lastReadingMicros = reading;
    lastConfirmed = confirmed;
    floorMicros = Math.max(floorMicros, timeMicros);
  }

  Stamp next(long nowNanos) {
    lastIssueMicros = Math.max(lastIssueMicros + 1, nowNanos / 1_000);
    floorMicros = Math.max(floorMicros + 1, lastIssueMicros + offsetMicros);
    return new Stamp(floorMicros, lastIssueMicros);
  }

  /**
   * Follows the node that spoke last, if it refused a stamp as ahead of a confirmed time. Stamps
   * stay above the earlier ones, unless those came from a time that nobody vouched for.
   */
  void stepBackFrom(Stamp refused) {
    if (lastConfirmed && refused.micros() - lastReportedMicros > Limits.CLOCK_BOUND_MICROS) {
      offsetMicros = lastReadingMicros;
      steppedOffsetMicros = lastReadingMicros;
      floorMicros = vouchedFor ? floorMicros : lastReportedMicros;
    }
  }

  /** Whether later frames show that the stamp was already too old when it was issued. */
  boolean wasBehind(Stamp stamp) {
    return stamp.issueMicros() + offsetMicros - stamp.micros() > TOLERANCE_MICROS;
  }

  /** Whether the stamp is in the past of the node that spoke last. */
  boolean hasPassed(Stamp stamp) {
    return stamp.micros() < lastReportedMicros;
  }

  /**
   * The stamp that should have been issued. Unlike a new one, it keeps writes in call order however
   * their refusals arrive.
   */
  Stamp corrected(Stamp stamp) {
    long micros = stamp.issueMicros() + steppedOffsetMicros;
    floorMicros = Math.max(floorMicros, micros);
    return new Stamp(micros, stamp.issueMicros());
  }
}
