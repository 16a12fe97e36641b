package io.ringstore.cluster.sim;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** Simulated time, and the one queue from which everything in a simulation runs. */
final class Timeline {
  static final long MILLIS = 1_000_000;
  static final long SECONDS = 1_000_000_000;

  /** The true wall time at the start: 2027-01-01. */
  private static final long ORIGIN_MICROS = 1_798_761_600_000_000L;

  private record Event(long nanos, long order, Runnable action) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return nanos != other.nanos
          ? Long.compare(nanos, other.nanos)
          : Long.compare(order, other.order);
    }
  }

  final Random random;
  private final PriorityQueue<Event> events = new PriorityQueue<>();
  private long now;
  private long order;
  private long trace;

  Timeline(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  long nanos() {
    return now;
  }

  long wallMicros() {
    return ORIGIN_MICROS + now / 1000;
  }

  void after(long delayNanos, Runnable action) {
    events.add(new Event(now + delayNanos, order++, action));
  }

  boolean chance(double probability) {
    return probability > 0 && random.nextDouble() < probability;
  }

  long between(long low, long high) {
    return low + random.nextLong(high - low + 1);
  }

  /** Folds something that happened, and when, into the trace. */
  void record(long what) {
    trace = (trace * 31 + now) * 31 + what;
  }

  long trace() {
    return trace;
  }

  void runFor(long nanos) {
    runUntil(() -> false, nanos);
  }

  /** Says whether the condition came true in time. */
  @CanIgnoreReturnValue
  boolean runUntil(BooleanSupplier condition, long limitNanos) {
    long end = now + limitNanos;
    while (!condition.getAsBoolean()) {
      if (events.isEmpty() || events.element().nanos > end) {
        now = end;
        return false;
      }
      Event next = events.remove();
      now = next.nanos;
      next.action.run();
      LoggedErrors.rethrow();
    }
    return true;
  }
}
