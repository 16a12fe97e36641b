package io.ringstore.bench;

import com.google.common.base.Throwables;
import io.ringstore.cli.load.Tally;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** One run of a closed loop: each lane starts its next request when its last has ended. */
final class Lanes {
  /** Starts one request of a lane. Its result says whether it counts as an operation. */
  interface Step {
    CompletionStage<Boolean> start(int lane);
  }

  private static final long PAUSE_AFTER_FAILURE_MILLIS = 10;

  private final Step step;
  private final LongPredicate isOver;
  private final CountDownLatch running;
  private final Histogram micros = new Histogram(3);
  private long failed;
  private @Nullable String lastError;

  private Lanes(int count, LongPredicate isOver, Step step) {
    this.step = step;
    this.isOver = isOver;
    this.running = new CountDownLatch(count);
  }

  /** Returns once nothing is in flight. */
  static Tally run(int count, Duration length, Step step) throws InterruptedException {
    long end = System.nanoTime() + length.toNanos();
    return runUntil(count, now -> now - end >= 0, step);
  }

  /** Starts exactly so many requests. */
  static Tally runEach(int count, int requests, Step step) throws InterruptedException {
    AtomicInteger left = new AtomicInteger(requests);
    return runUntil(count, now -> left.getAndDecrement() <= 0, step);
  }

  private static Tally runUntil(int count, LongPredicate isOver, Step step)
      throws InterruptedException {
    long start = System.nanoTime();
    Lanes lanes = new Lanes(count, isOver, step);
    for (int lane = 0; lane < count; lane++) {
      lanes.next(lane);
    }
    lanes.running.await();
    return new Tally(
        Duration.ofNanos(System.nanoTime() - start), lanes.micros, lanes.failed, lanes.lastError);
  }

  private void next(int lane) {
    long start = System.nanoTime();
    if (isOver.test(start)) {
      running.countDown();
      return;
    }
    var unused =
        step.start(lane)
            .whenComplete(
                (counts, error) -> {
                  if (error != null) {
                    fail(error);
                    CompletableFuture.delayedExecutor(
                            PAUSE_AFTER_FAILURE_MILLIS, TimeUnit.MILLISECONDS)
                        .execute(() -> next(lane));
                    return;
                  }
                  if (counts) {
                    record(System.nanoTime() - start);
                  }
                  next(lane);
                });
  }

  private synchronized void record(long nanos) {
    micros.recordValue(nanos / 1_000);
  }

  private synchronized void fail(Throwable error) {
    failed++;
    lastError = Throwables.getRootCause(error).toString();
  }
}
