package io.ringstore.client;

import static com.google.common.base.Preconditions.checkState;

import io.netty.util.concurrent.EventExecutor;
import io.ringstore.model.failure.Failures;
import io.ringstore.v1.Reason;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A future that an event loop completes, and so one which that loop must never wait for. */
class LoopFuture<T> extends CompletableFuture<T> {
  private final EventExecutor loop;

  LoopFuture(EventExecutor loop) {
    this.loop = loop;
  }

  static void checkMayBlock(EventExecutor loop) {
    checkState(
        !loop.inEventLoop(),
        "a blocking call from a callback would stop the client's event loop;"
            + " use the Async call, or run the callback on your own executor");
  }

  /** Waits, and throws a failure afresh so that its stack trace is the caller's. */
  static <T> T await(Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RingstoreException cause) {
        throw new RingstoreException(cause.failure(), cause.stampMicros(), cause.requestId());
      }
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      future.cancel(false);
      if (future instanceof Write write) {
        throw interrupted(write.stampMicros(), write.requestId);
      }
      throw interrupted();
    }
  }

  /** Restores the thread's interrupt, and returns the failure of the call that it cut short. */
  static RingstoreException interrupted() {
    return interrupted(0, "");
  }

  private static RingstoreException interrupted(long stampMicros, String requestId) {
    Thread.currentThread().interrupt();
    return new RingstoreException(
        Failures.unknown(Reason.TIMEOUT, "the caller was interrupted before the answer came"),
        stampMicros,
        requestId);
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new LoopFuture<>(loop);
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    checkMayWait();
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    checkMayWait();
    return super.get(timeout, unit);
  }

  @Override
  public T join() {
    checkMayWait();
    return super.join();
  }

  private void checkMayWait() {
    if (!isDone()) {
      checkMayBlock(loop);
    }
  }
}
