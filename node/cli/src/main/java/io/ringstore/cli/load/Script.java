package io.ringstore.cli.load;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Says what a run does next. Called under the run's lock. */
interface Script {
  /** Null ends the worker that asked. */
  @Nullable Step next(long nowNanos);

  default void succeeded(long nowNanos) {}

  default void failed(Step step) {}

  /** A workload for a fixed time. A failed operation is counted and left. */
  final class Timed implements Script {
    private static final int MAX_DRAWS = 100;

    private final SplittableRandom random = new SplittableRandom();
    private final Workload workload;
    private final Ledger ledger;
    private final int deletePercent;
    private final boolean writesMayOverlap;
    private final long endNanos;

    Timed(
        Workload workload,
        Duration length,
        Ledger ledger,
        int deletePercent,
        boolean writesMayOverlap) {
      this.workload = workload;
      this.ledger = ledger;
      this.deletePercent = deletePercent;
      this.writesMayOverlap = writesMayOverlap;
      this.endNanos = System.nanoTime() + length.toNanos();
    }

    @Override
    public @Nullable Step next(long nowNanos) {
      for (int draw = 0; draw < MAX_DRAWS && nowNanos - endNanos < 0; draw++) {
        Step step = workload.next(random, ledger);
        if (!step.changes()) {
          return step;
        }
        if (writesMayOverlap || !ledger.isBeingWritten(step.row())) {
          return random.nextInt(100) < deletePercent
              ? new Step(Step.Kind.DELETE, step.row())
              : step;
        }
      }
      return null;
    }
  }

  /** One operation on every row, repeated until it succeeds or nothing has for a long time. */
  final class Sweep implements Script {
    private final ArrayDeque<Step> again = new ArrayDeque<>();
    private final Step.Kind kind;
    private final int rows;
    private final long patienceNanos;
    private long progressNanos = System.nanoTime();
    private int nextRow;

    Sweep(Step.Kind kind, int rows, Duration patience) {
      this.kind = kind;
      this.rows = rows;
      this.patienceNanos = patience.toNanos();
    }

    @Override
    public @Nullable Step next(long nowNanos) {
      if (nowNanos - progressNanos > patienceNanos) {
        return null;
      }
      if (!again.isEmpty()) {
        return again.remove();
      }
      return nextRow < rows ? new Step(kind, nextRow++) : null;
    }

    @Override
    public void succeeded(long nowNanos) {
      progressNanos = nowNanos;
    }

    @Override
    public void failed(Step step) {
      again.add(step);
    }
  }
}
