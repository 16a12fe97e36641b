package io.ringstore.server.http;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Gives each HTTP request a thread from its first byte on. When there are too many, the oldest
 * makes room, so that stalled clients cannot keep a probe out. Thread-safe.
 */
final class RequestThreads implements Executor, AutoCloseable {
  private static final int PLACES = 64;

  /** With room for evicted requests that have yet to end. Past it, a new connection is closed. */
  private static final int THREADS = 4 * PLACES;

  private final ExecutorService pool =
      new ThreadPoolExecutor(
          0,
          THREADS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          new ThreadFactoryBuilder().setNameFormat("http-%d").setDaemon(true).build());

  /** Oldest first. */
  private final Deque<Thread> serving = new ArrayDeque<>();

  @Override
  public void execute(Runnable request) {
    pool.execute(
        () -> {
          enter();
          try {
            request.run();
          } finally {
            leave();
          }
        });
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }

  private synchronized void enter() {
    serving.add(Thread.currentThread());
    if (serving.size() > PLACES) {
      // The JDK's server uses blocking channels, which an interrupt closes.
      serving.remove().interrupt();
    }
  }

  private synchronized void leave() {
    serving.remove(Thread.currentThread());
  }
}
