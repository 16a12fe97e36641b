package io.ringstore.chaos;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The run's threads. The first one that fails, fails the run. Used by one thread. */
final class Crew {
  interface Job {
    void run() throws IOException, InterruptedException;
  }

  private final CompletableFuture<Void> failure = new CompletableFuture<>();
  private final List<CompletableFuture<Void>> jobs = new ArrayList<>();

  /** Starts a job that never ends. */
  void startForGood(String name, Job job) {
    var unused = launch(name, job);
  }

  void start(String name, Job job) {
    jobs.add(launch(name, job));
  }

  /** Waits until every job has ended. */
  void finish() throws InterruptedException {
    CompletableFuture<Void> all =
        CompletableFuture.allOf(jobs.toArray(CompletableFuture<?>[]::new));
    while (!all.isDone()) {
      watch(100);
    }
    watch(0);
  }

  /** Lets some time pass, and throws as soon as a job does. */
  void watch(long millis) throws InterruptedException {
    try {
      failure.get(millis, TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      // All is well.
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      Throwables.throwIfInstanceOf(cause == null ? e : cause, AssertionError.class);
      throw new IllegalStateException(e);
    }
  }

  private CompletableFuture<Void> launch(String name, Job job) {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    Runnable work =
        () -> {
          try {
            job.run();
          } catch (Throwable e) {
            failure.completeExceptionally(e);
          }
          ended.complete(null);
        };
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return ended;
  }
}
