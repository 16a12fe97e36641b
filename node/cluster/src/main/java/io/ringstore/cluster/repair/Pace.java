package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.routing.time.Loop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Throttles one line of background work: while clients are active, it rests several times as long
 * as its last step took. On an idle node it does not rest at all. The control loop owns it.
 */
final class Pace {
  private static final int REST_FACTOR = 6;
  private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Loop loop;
  private final BooleanSupplier busy;

  Pace(Loop loop, BooleanSupplier busy) {
    this.loop = loop;
    this.busy = busy;
  }

  <T> CompletableFuture<T> step(Supplier<CompletableFuture<T>> work) {
    long started = loop.nanoTime();
    return work.get()
        .thenCompose(
            result ->
                busy.getAsBoolean()
                    ? loop.pause(
                            Math.min(REST_FACTOR * (loop.nanoTime() - started), LONGEST_REST_NANOS))
                        .thenApply(rested -> result)
                    : completedFuture(result));
  }
}
