package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.routing.time.Loop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Throttles one line of background work: while clients are active, it rests several times as long
 * as its last step took. On an idle node it does not rest at all. The control loop owns it.
 */
final class Pace {
  private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Loop loop;
  private final BooleanSupplier busy;
  private final int restFactor;
  private final LongSupplier holdNanos;

  /** After each rest, the next step also waits for as long as {@code holdNanos} is not 0. */
  Pace(Loop loop, BooleanSupplier busy, int restFactor, LongSupplier holdNanos) {
    this.loop = loop;
    this.busy = busy;
    this.restFactor = restFactor;
    this.holdNanos = holdNanos;
  }

  static Pace fullSpeed(Loop loop) {
    return new Pace(loop, () -> false, 0, () -> 0);
  }

  <T> CompletableFuture<T> step(Supplier<CompletableFuture<T>> work) {
    long started = loop.nanoTime();
    return work.get()
        .thenCompose(
            result ->
                rest(started)
                    .thenCompose(rested -> Steps.repeat(loop, () -> pause(holdNanos.getAsLong())))
                    .thenApply(held -> result));
  }

  private CompletableFuture<Boolean> rest(long startedNanos) {
    return pause(
        busy.getAsBoolean()
            ? Math.min(restFactor * (loop.nanoTime() - startedNanos), LONGEST_REST_NANOS)
            : 0);
  }

  /** Gives whether it paused at all. */
  private CompletableFuture<Boolean> pause(long nanos) {
    return nanos > 0 ? loop.pause(nanos) : completedFuture(false);
  }
}
