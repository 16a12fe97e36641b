package io.ringstore.cluster.member;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.routing.time.Loop;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs rounds of background work one after another for ever, with a pause that can be cut short.
 */
public final class Routine {
  private static final Logger log = LoggerFactory.getLogger(Routine.class);

  private final Loop loop;
  private final LongSupplier pauseNanos;
  private final Supplier<CompletableFuture<?>> round;
  private boolean running;
  private boolean wokenMeanwhile;
  private long pauses;

  /** Both suppliers are called on the loop. A round that fails is logged. */
  public Routine(Loop loop, LongSupplier pauseNanos, Supplier<CompletableFuture<?>> round) {
    this.loop = loop;
    this.pauseNanos = pauseNanos;
    this.round = round;
  }

  /** On the loop. */
  public void start() {
    long pause = ++pauses;
    loop.schedule(
        pauseNanos.getAsLong(),
        () -> {
          if (pause == pauses) {
            run();
          }
        });
  }

  /** Has a round begin soon after this call. Any thread. */
  public void wake() {
    loop.execute(this::run);
  }

  private void run() {
    wokenMeanwhile = running;
    if (running) {
      return;
    }
    running = true;
    pauses++;
    Background.watch(
        log,
        "Background work",
        completedFuture(round)
            .thenCompose(work -> work.get().thenApply(done -> true))
            .whenCompleteAsync((done, error) -> finish(), loop));
  }

  private void finish() {
    running = false;
    if (wokenMeanwhile) {
      run();
    } else {
      start();
    }
  }
}
