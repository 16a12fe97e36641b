package io.ringstore.chaos;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.ImmutableSortedMultiset;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The run's one true clock, its end, and its account of what happened when. Thread-safe. */
final class Timetable {
  /** Something to wait for. */
  interface Condition {
    boolean holds() throws IOException, InterruptedException;
  }

  /** How long the cluster may take over anything, once no fault is left. */
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private static final long POLL_MILLIS = 500;

  private final PrintWriter out;
  private final long offsetMicros =
      ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()) - System.nanoTime() / 1000;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final Multiset<String> counts = ConcurrentHashMultiset.create();

  Timetable(PrintWriter out) {
    this.out = out;
  }

  /** Since 1970. It never goes back. */
  long micros() {
    return offsetMicros + System.nanoTime() / 1000;
  }

  void say(String what) {
    out.println(LocalTime.now(ZoneId.systemDefault()).truncatedTo(ChronoUnit.MILLIS) + "  " + what);
    out.flush();
  }

  /** Says that a fault or a change begins, and counts it. */
  void begin(String kind, Object detail) {
    counts.add(kind);
    say(kind + ": " + detail);
  }

  Multiset<String> counts() {
    return ImmutableSortedMultiset.copyOf(counts);
  }

  /** No more faults and changes begin. */
  void end() {
    ended.countDown();
  }

  /** Sleeps, unless the run ends. Says whether it goes on. */
  boolean pause(long millis) throws InterruptedException {
    return !ended.await(millis, TimeUnit.MILLISECONDS);
  }

  /** Waits for as long as there are faults, and then for a limited time. */
  void await(String what, Condition condition) throws IOException, InterruptedException {
    await(what, condition, true);
  }

  /** Waits for a limited time, before any fault. */
  void awaitCalmly(String what, Condition condition) throws IOException, InterruptedException {
    await(what, condition, false);
  }

  private void await(String what, Condition condition, boolean amongFaults)
      throws IOException, InterruptedException {
    long since = System.nanoTime();
    while (!condition.holds()) {
      if (amongFaults && ended.getCount() > 0) {
        since = System.nanoTime();
      } else if (System.nanoTime() - since > PATIENCE.toNanos()) {
        throw new AssertionError(
            "with no fault left, " + PATIENCE.toSeconds() + " s were not enough for " + what);
      }
      Thread.sleep(POLL_MILLIS);
    }
  }
}
