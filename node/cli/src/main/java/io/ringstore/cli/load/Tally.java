package io.ringstore.cli.load;

import java.time.Duration;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * What a run has done.
 *
 * @param latencyMicros of the operations that succeeded
 * @param lastError the message of the latest failure
 */
public record Tally(
    Duration elapsed, Histogram latencyMicros, long failed, @Nullable String lastError) {
  public long operations() {
    return latencyMicros.getTotalCount();
  }

  public double perSecond() {
    return operations() * 1e9 / elapsed.toNanos();
  }

  public double millisAt(double percentile) {
    return latencyMicros.getValueAtPercentile(percentile) / 1e3;
  }
}
