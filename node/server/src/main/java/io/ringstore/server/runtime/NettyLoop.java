package io.ringstore.server.runtime;

import io.netty.channel.EventLoop;
import io.ringstore.routing.time.Loop;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** A Netty event loop as a {@link Loop}. Once the node is stopping, it drops new tasks. */
public record NettyLoop(EventLoop netty) implements Loop {
  @Override
  public void execute(Runnable task) {
    try {
      netty.execute(task);
    } catch (RejectedExecutionException e) {
      requireStopping(e);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The task is run by execute, which logs a failure.
  public void schedule(long delayNanos, Runnable task) {
    try {
      netty.schedule(() -> execute(task), delayNanos, TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException e) {
      requireStopping(e);
    }
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  private void requireStopping(RejectedExecutionException e) {
    if (!netty.isShuttingDown()) {
      throw e;
    }
  }
}
