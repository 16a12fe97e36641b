package io.ringstore.routing.time;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** One thread that runs tasks in order. A task must never block. Any thread may add one. */
public interface Loop extends Executor {
  void schedule(long delayNanos, Runnable task);

  /** The monotonic clock that delays are measured on. */
  long nanoTime();

  /** A future that completes on this loop after a delay. */
  default CompletableFuture<Boolean> pause(long delayNanos) {
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    schedule(delayNanos, () -> over.complete(true));
    return over;
  }
}
