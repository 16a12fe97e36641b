package io.ringstore.routing.time;

/** A node's own clocks. Thread-safe. */
public interface Clock {
  /** Microseconds since 1970. It may be wrong, and may jump. */
  long wallMicros();

  /** A monotonic clock with no fixed origin. */
  long nanoTime();
}
