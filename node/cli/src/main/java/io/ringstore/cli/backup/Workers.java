package io.ringstore.cli.backup;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ringstore.cli.shell.CommandException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;

/** Runs one job on several threads. */
final class Workers {
  private Workers() {}

  /**
   * Gives {@code work} each number below {@code count}, and returns once all have ended. The first
   * failure interrupts the others, and is thrown.
   */
  static void run(int count, IntConsumer work) {
    ExecutorService threads = Executors.newFixedThreadPool(count);
    ExecutorCompletionService<Integer> ended = new ExecutorCompletionService<>(threads);
    try {
      for (int i = 0; i < count; i++) {
        int number = i;
        var unused = ended.submit(() -> work.accept(number), number);
      }
      for (int i = 0; i < count; i++) {
        ended.take().get();
      }
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNullElse(e.getCause(), e));
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CommandException("interrupted", e);
    } finally {
      threads.shutdownNow();
      Uninterruptibles.awaitTerminationUninterruptibly(threads);
    }
  }
}
