package io.ringstore.storage;

import io.ringstore.peer.v1.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Commits the changes of one share of the tokens, in turns: all that has queued shares one sync.
 */
final class Writer {
  private static final long QUEUE_BYTES = 48 << 20;

  /** What a change costs in memory beyond its rows, so that small ones are bounded too. */
  private static final int CHANGE_BYTES = 1024;

  private final StoreCore core;
  private final Executor thread;
  private final Queue<Change> queue = new ConcurrentLinkedQueue<>();
  private final AtomicLong queuedBytes = new AtomicLong();
  private final AtomicBoolean awake = new AtomicBoolean();

  Writer(StoreCore core, Executor thread) {
    this.core = core;
    this.thread = thread;
  }

  /** Queues a change until the next {@link #wake}, or refuses it. Any thread. */
  void add(Change change) {
    if ((core.full || queuedBytes.get() >= QUEUE_BYTES)
        && !(change.origin instanceof Change.Swept)) {
      Verdict refusal = core.full ? Verdict.FULL : Verdict.BUSY;
      change.replyOn.execute(() -> change.reply.accept(refusal));
      return;
    }
    queuedBytes.addAndGet(change.size + CHANGE_BYTES);
    queue.add(change);
  }

  void wake() {
    if (!queue.isEmpty() && awake.compareAndSet(false, true)) {
      thread.execute(this::takeTurn);
    }
  }

  private void takeTurn() {
    List<Change> taken = new ArrayList<>();
    core.gate.readLock().lock();
    try (Turn turn = new Turn(core.engine, core.ledgers, core.metadata)) {
      for (Change change; !turn.isFull() && (change = queue.poll()) != null; ) {
        taken.add(change);
        change.verdict = core.hasFailed() ? Verdict.NOT_SERVING : turn.stage(change);
      }
      turn.commit();
    } catch (RuntimeException | Error e) {
      core.fail(e instanceof RuntimeException cause ? cause : new IllegalStateException(e));
      taken.forEach(change -> change.verdict = Verdict.FAILED);
    } finally {
      core.gate.readLock().unlock();
    }
    reply(taken);
    core.checkpointIfDue();
    awake.set(false);
    wake();
  }

  /** One task for each event loop, which then sends its replies as one frame. */
  private void reply(List<Change> taken) {
    Map<Executor, List<Change>> byLoop = new LinkedHashMap<>();
    long bytes = 0;
    for (Change change : taken) {
      byLoop.computeIfAbsent(change.replyOn, loop -> new ArrayList<>()).add(change);
      bytes += change.size + CHANGE_BYTES;
    }
    queuedBytes.addAndGet(-bytes);
    byLoop.forEach(
        (loop, changes) ->
            loop.execute(() -> changes.forEach(change -> change.reply.accept(change.verdict))));
  }
}
