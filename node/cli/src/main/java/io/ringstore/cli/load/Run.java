package io.ringstore.cli.load;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.cli.load.Generator.Checks;
import io.ringstore.cli.load.Step.Kind;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * A script being played. Its lock guards the script, the ledger and the workers, and is held while
 * a write is handed to the driver, so that versions rise in call order.
 */
public final class Run {
  /** Keeps a worker from spinning on a store that refuses at once. */
  private static final Executor AFTER_A_PAUSE =
      CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS, Runnable::run);

  private final Driver driver;
  private final Ledger ledger;
  private final Checks checks;
  private final Script script;
  private final CountDownLatch working;
  private final Histogram latencyMicros = new Histogram(3);
  private final long startNanos = System.nanoTime();

  /** In an open loop, the workers that wait for an operation to fall due. */
  private final @Nullable BlockingQueue<Worker> idle;

  private long endNanos;
  private long failed;
  private @Nullable String lastError;

  private Run(Generator generator, Script script, boolean openLoop) {
    this.idle = openLoop ? new LinkedBlockingQueue<>() : null;
    this.driver = generator.driver();
    this.ledger = generator.ledger();
    this.checks = generator.checks();
    this.script = script;
    this.working = new CountDownLatch(generator.inFlight());
  }

  static Run start(Generator generator, Script script) {
    return new Run(generator, script, false).hire(generator.inFlight());
  }

  /** An operation's latency counts from when it was due, also if every worker was busy then. */
  static Run startAt(Generator generator, Script script, double perSecond) {
    Run run = new Run(generator, script, true).hire(generator.inFlight());
    Thread pacer = new Thread(() -> run.pace(1e9 / perSecond), "pacer");
    pacer.setDaemon(true);
    pacer.start();
    return run;
  }

  private Run hire(int workers) {
    for (int i = 0; i < workers; i++) {
      new Worker().resume();
    }
    return this;
  }

  private void pace(double gapNanos) {
    long firstNanos = System.nanoTime();
    boolean over = false;
    for (long count = 0; working.getCount() > 0; count++) {
      long due = firstNanos + (long) (count * gapNanos);
      while (!over && due - System.nanoTime() > 0) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      Worker worker = Uninterruptibles.takeUninterruptibly(requireNonNull(idle));
      synchronized (this) {
        over |= !worker.begin(due);
      }
    }
  }

  /** Waits for the end. */
  public Tally await() throws InterruptedException {
    working.await();
    return tally();
  }

  /** Returns whether the run has ended. */
  boolean awaitFor(Duration limit) throws InterruptedException {
    return working.await(limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  synchronized Tally tally() {
    long until = working.getCount() == 0 ? endNanos : System.nanoTime();
    return new Tally(Duration.ofNanos(until - startNanos), latencyMicros.copy(), failed, lastError);
  }

  /** Has one operation in flight at a time. */
  private final class Worker implements Reply {
    /** The floor of each row of a read, when the read began. */
    private final int[] floors = new int[Workload.SLICE_ROWS];

    private Step step = new Step(Kind.READ, 0);
    private long begunNanos;

    /** The version being written; 0 during a read. */
    private int version;

    /** How many rows of a read are judged. */
    private int judged;

    void resume() {
      synchronized (Run.this) {
        takeNext(System.nanoTime());
      }
    }

    @Override
    public void row(long key, ByteBuffer value) {
      if (checks == Checks.NONE) {
        return;
      }
      synchronized (Run.this) {
        long index = key - ledger.key(step.row());
        if (index < judged || index >= step.count()) {
          ledger.reportStray(key);
          return;
        }
        judgeAbsentUpTo((int) index);
        ledger.judge(step.row() + judged, floors[judged], value);
        judged++;
      }
    }

    @Override
    public void done() {
      synchronized (Run.this) {
        if (version != 0) {
          ledger.acknowledge(step.row(), version, step.kind() == Kind.DELETE);
        } else {
          judgeAbsentUpTo(step.count());
          if (step.kind() == Kind.READ_THEN_WRITE) {
            change();
            return;
          }
        }
        long now = System.nanoTime();
        latencyMicros.recordValue((now - begunNanos) / 1_000);
        script.succeeded(now);
        takeNext(now);
      }
    }

    @Override
    public void failed(Throwable error, boolean notApplied) {
      synchronized (Run.this) {
        if (version != 0) {
          ledger.abandon(step.row(), version, notApplied);
        }
        failed++;
        lastError = error.getMessage();
        script.failed(step);
      }
      AFTER_A_PAUSE.execute(this::resume);
    }

    private void takeNext(long now) {
      if (idle == null) {
        begin(now);
      } else {
        idle.add(this);
      }
    }

    /** Says whether the script had anything left. */
    @CanIgnoreReturnValue
    boolean begin(long now) {
      Step next = script.next(now);
      if (next == null) {
        endNanos = System.nanoTime();
        working.countDown();
        return false;
      }
      step = next;
      begunNanos = now;
      if (step.kind() == Kind.WRITE || step.kind() == Kind.DELETE) {
        change();
      } else {
        read();
      }
      return true;
    }

    private void change() {
      int row = step.row();
      version = ledger.begin(row, step.kind() == Kind.DELETE);
      if (step.kind() == Kind.DELETE) {
        driver.delete(ledger.key(row), this);
      } else {
        driver.write(ledger.key(row), ledger.value(row, version), this);
      }
    }

    private void read() {
      version = 0;
      judged = 0;
      for (int i = 0; checks == Checks.FRESHNESS && i < step.count(); i++) {
        floors[i] = ledger.floor(step.row() + i);
      }
      if (step.kind() == Kind.SLICE) {
        driver.slice(ledger.key(step.row()), step.count(), this);
      } else {
        driver.read(ledger.key(step.row()), this);
      }
    }

    private void judgeAbsentUpTo(int index) {
      for (; judged < index && checks == Checks.FRESHNESS; judged++) {
        ledger.judge(step.row() + judged, floors[judged], null);
      }
      judged = index;
    }
  }
}
