package io.ringstore.cli.backup;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.client.RingstoreException;
import io.ringstore.v1.Reason;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Repeats calls through troubles that pass, such as a restart or a plan's steps. Thread-safe. */
final class Retries {
  /** Until some rows have moved there is nothing to lose, and a quick answer is worth more. */
  private static final Duration AT_FIRST = Duration.ofSeconds(5);

  private static final Duration SILENT = Duration.ofSeconds(3);
  private static final long LONGEST_PAUSE_MILLIS = 1_000;
  private static final Set<Reason> PASSING =
      Set.of(
          Reason.NODE_UNAVAILABLE,
          Reason.NOT_ENOUGH_REPLICAS,
          Reason.METADATA_UNAVAILABLE,
          Reason.OVERLOADED,
          Reason.TIMEOUT);

  private final Duration patience;
  private final Consumer<String> notes;
  private final AtomicReference<String> lastNote = new AtomicReference<>("");
  private volatile boolean underWay;

  Retries(Duration patience, Consumer<String> notes) {
    this.patience = patience;
    this.notes = notes;
  }

  void noteUnderWay() {
    underWay = true;
  }

  @CanIgnoreReturnValue
  <T> T call(Supplier<T> call) {
    Wait wait = new Wait();
    while (true) {
      try {
        return call.get();
      } catch (RingstoreException e) {
        Duration limit = underWay ? patience : Comparators.min(patience, AT_FIRST);
        if (!PASSING.contains(e.reason()) || !wait.pause(e.failure().getMessage(), limit)) {
          throw e;
        }
      }
    }
  }

  /** For a trouble that the caller knows to be worth all the patience. */
  Predicate<String> newWait() {
    Wait wait = new Wait();
    return reason -> wait.pause(reason, patience);
  }

  /** Counts from its first pause. One thread owns it. */
  private final class Wait {
    private final Stopwatch waited = Stopwatch.createUnstarted();
    private long pauseMillis = 20;

    /** Gives false, at once, when the time is up. */
    boolean pause(String reason, Duration limit) {
      if (!waited.isRunning()) {
        waited.start();
      }
      if (waited.elapsed().compareTo(limit) >= 0) {
        return false;
      }
      if (limit.compareTo(AT_FIRST) > 0
          && waited.elapsed().compareTo(SILENT) > 0
          && !reason.equals(lastNote.getAndSet(reason))) {
        notes.accept("Waiting: " + reason);
      }
      try {
        Thread.sleep(pauseMillis);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CommandException("interrupted", e);
      }
      pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
      return true;
    }
  }
}
