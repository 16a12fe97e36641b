package io.ringstore.server.runtime;

import io.ringstore.routing.time.Clock;
import java.time.Instant;

/** The machine's clocks. */
public final class SystemClock implements Clock {
  @Override
  public long wallMicros() {
    Instant now = Instant.now();
    return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }
}
