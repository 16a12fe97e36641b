package io.ringstore.storage;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.model.key.TokenRange;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RowSet;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.storage.engine.Engine;
import io.ringstore.storage.engine.Measure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * One replica's rows and digests. Thread-safe; nothing here waits for the disk but the constructor.
 */
public final class Store {
  private final StoreCore core;
  private final StoreThreads threads;
  private final List<Writer> writers = new ArrayList<>();
  private final RowReader reader;

  /**
   * {@code onFailure} hears once, on any thread, of a fault after which no more writes are taken.
   */
  public Store(
      Engine engine,
      Supplier<Metadata> metadata,
      StoreThreads threads,
      Consumer<RuntimeException> onFailure) {
    this.core = new StoreCore(engine, metadata, onFailure);
    this.threads = threads;
    this.reader = new RowReader(core);
    for (Executor thread : threads.writers()) {
      writers.add(new Writer(core, thread));
    }
  }

  public StoreThreads threads() {
    return threads;
  }

  public RowReader reader() {
    return reader;
  }

  public Ledger ledger(int table) {
    return core.ledgers.of(table);
  }

  /**
   * Runs {@code publish}, which makes {@code next} the metadata, between turns. So once anyone sees
   * a new epoch, every write of an older one is either in the digests or will be refused: this is
   * the fence that a plan relies on. Waits for the disk.
   */
  public void adopt(Metadata next, Runnable publish) {
    core.adopt(next, publish);
  }

  public boolean hasFailed() {
    return core.hasFailed();
  }

  /** While it is full it takes no rows, but serves reads and goes on removing. */
  public void setFull(boolean full) {
    core.full = full;
  }

  public boolean isFull() {
    return core.full;
  }

  /**
   * Queues a change. Call {@link #wake} after the last one at hand, so that they share a sync. A
   * change that spans partitions may be committed in parts; it is DONE only if all are.
   */
  public void add(Change change) {
    if (writers.size() == 1
        || change.origin instanceof Change.NewWrite
        || change.origin instanceof Change.Proposed) {
      writers.get(TokenRange.ALL.partOf(change.rows.anyKey().token(), writers.size())).add(change);
      return;
    }
    Map<Writer, RowSet> parts = new LinkedHashMap<>();
    for (int i = 0; i < writers.size(); i++) {
      RowSet part =
          change.rows.within(
              requireNonNull(TokenRange.ALL.part(i, writers.size()))
                  .keys(change.rows.anyKey().table()));
      if (!part.isEmpty()) {
        parts.put(writers.get(i), part);
      }
    }
    Queue<Verdict> verdicts = new ConcurrentLinkedQueue<>();
    AtomicInteger left = new AtomicInteger(parts.size());
    Consumer<Verdict> collect =
        verdict -> {
          verdicts.add(verdict);
          if (left.decrementAndGet() == 0) {
            change.reply.accept(
                verdicts.stream()
                    .filter(each -> each != Verdict.DONE)
                    .findFirst()
                    .orElse(Verdict.DONE));
          }
        };
    parts.forEach(
        (writer, part) ->
            writer.add(new Change(part, change.origin, change.epoch, change.replyOn, collect)));
  }

  public void wake() {
    for (Writer writer : writers) {
      writer.wake();
    }
  }

  /** Commits one change. The future completes on {@code replyOn}. */
  public CompletableFuture<Verdict> apply(
      RowSet rows, Change.Origin origin, long epoch, Executor replyOn) {
    if (rows.isEmpty()) {
      return completedFuture(Verdict.DONE);
    }
    CompletableFuture<Verdict> verdict = new CompletableFuture<>();
    add(new Change(rows, origin, epoch, replyOn, verdict::complete));
    wake();
    return verdict;
  }

  /**
   * Durably refuses new writes stamped up to {@code times}; earlier ones are in the digests by
   * then.
   */
  public CompletableFuture<Boolean> seal(int table, Marks times) {
    return change(table, standings -> standings.seal(times));
  }

  /**
   * Durably adopts marks. Gives false, and changes nothing, if they show this disk to be an old
   * copy.
   */
  public CompletableFuture<Boolean> purge(int table, Marks marks) {
    return change(table, standings -> standings.purge(marks));
  }

  /**
   * Serves lost ranges again, with {@code seals} for any that were lost, unless the marks have
   * moved from those that they were rebuilt at.
   */
  public CompletableFuture<Boolean> recover(int table, int[] ranges, Marks rebuiltAt, Marks seals) {
    Ledger asked = ledger(table);
    return change(
        table, standings -> core.isCurrent(asked) && standings.recover(ranges, rebuiltAt, seals));
  }

  /** Takes on the seals of the ranges that this replica gains in a plan. */
  public CompletableFuture<Boolean> admit(int table, Marks seals, long plan) {
    return change(table, standings -> standings.admit(seals, plan));
  }

  /**
   * Removes ranges that are no longer this replica's, unless the placement has changed since {@code
   * at}.
   */
  public CompletableFuture<Boolean> release(int table, int[] ranges, Metadata at) {
    return change(table, standings -> standings.isAt(at) && standings.release(ranges));
  }

  private CompletableFuture<Boolean> change(int table, Predicate<StandingChange> change) {
    return CompletableFuture.supplyAsync(
        () -> core.betweenTurns(() -> change.test(new StandingChange(core, ledger(table)))),
        threads.background());
  }

  /**
   * Rereads the rows of some ranges, and corrects their digests if they do not match. If the ledger
   * has been retired, it changes nothing.
   */
  public CompletableFuture<Audit> audit(Ledger ledger, int... ranges) {
    return CompletableFuture.supplyAsync(
        () -> Audit.of(core, ledger, ranges), threads.background());
  }

  /** Rereads every file. Damage fails the future and the store. */
  public CompletableFuture<Boolean> verifyFiles() {
    return CompletableFuture.supplyAsync(
        () ->
            core.reading(
                () -> {
                  core.engine.verify();
                  return true;
                }),
        threads.background());
  }

  /** Asked on one of the store's threads, which have all ended before the engine is closed. */
  public CompletableFuture<Map<Measure, Long>> measure() {
    return CompletableFuture.supplyAsync(core.engine::measure, threads.readers());
  }

  public Sweeper newSweeper() {
    return new Sweeper(this, core);
  }
}
