package io.ringstore.checker;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An action with all its retries. With no answer it may take effect at any later time, or never.
 */
record Event(Action action, long invokedMicros, long answeredMicros, @Nullable Answer answer) {
  static final long NEVER = Long.MAX_VALUE;

  String describe(long originMicros) {
    return String.format(
        Locale.ROOT,
        "%10.3f .. %10s ms  %s -> %s",
        (invokedMicros - originMicros) / 1000.0,
        answer == null
            ? ""
            : String.format(Locale.ROOT, "%.3f", (answeredMicros - originMicros) / 1000.0),
        action,
        answer == null ? "unknown" : answer);
  }
}
