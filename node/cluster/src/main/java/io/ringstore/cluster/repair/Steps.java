package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.routing.time.Loop;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Loops made of futures. Each turn starts from the event loop, so the stack never grows. */
final class Steps {
  private Steps() {}

  /** Runs {@code step} until it gives false or fails. */
  static CompletableFuture<Boolean> repeat(Loop loop, Supplier<CompletableFuture<Boolean>> step) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    next(loop, step, done);
    return done;
  }

  /** Runs {@code step} on one item after another, until one fails. */
  static <T> CompletableFuture<Boolean> each(
      Loop loop, Iterable<T> items, Function<T, CompletableFuture<?>> step) {
    Iterator<T> left = items.iterator();
    return repeat(
        loop,
        () ->
            left.hasNext()
                ? step.apply(left.next()).thenApply(done -> true)
                : completedFuture(false));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Its outcome goes to `done`.
  private static void next(
      Loop loop, Supplier<CompletableFuture<Boolean>> step, CompletableFuture<Boolean> done) {
    completedFuture(step)
        .thenCompose(Supplier::get)
        .whenComplete(
            (more, error) -> {
              if (error != null) {
                done.completeExceptionally(error);
              } else if (more) {
                loop.execute(() -> next(loop, step, done));
              } else {
                done.complete(true);
              }
            });
  }
}
