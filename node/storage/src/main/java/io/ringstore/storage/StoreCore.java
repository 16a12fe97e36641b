package io.ringstore.storage;

import io.ringstore.model.metadata.Metadata;
import io.ringstore.storage.engine.Batch;
import io.ringstore.storage.engine.Engine;
import io.ringstore.storage.engine.StorageException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The state that a store's writers, readers and sweeper share. Thread-safe. */
final class StoreCore {
  final Engine engine;
  final Supplier<Metadata> metadata;
  final Ledgers ledgers;

  /** Writers share it for a turn. Whoever holds it alone sees the rows and the ledgers agree. */
  final ReadWriteLock gate = new ReentrantReadWriteLock();

  volatile boolean full;

  private final Consumer<RuntimeException> onFailure;
  private final AtomicBoolean failed = new AtomicBoolean();

  StoreCore(Engine engine, Supplier<Metadata> metadata, Consumer<RuntimeException> onFailure) {
    this.engine = engine;
    this.metadata = metadata;
    this.onFailure = onFailure;
    this.ledgers = Ledgers.load(engine, metadata);
  }

  boolean hasFailed() {
    return failed.get();
  }

  /** Stops all further writes: after a failed sync, nobody knows what the disk holds. */
  void fail(RuntimeException cause) {
    if (failed.compareAndSet(false, true)) {
      onFailure.accept(cause);
    }
  }

  /** Runs a read, and reports it if that finds damage. */
  <T> T reading(Supplier<T> read) {
    try {
      return read.get();
    } catch (StorageException e) {
      if (e.isCorruption()) {
        fail(e);
      }
      throw e;
    }
  }

  /** Runs {@code work} after the turns that are under way, and before any later one. */
  <T> T betweenTurns(Supplier<T> work) {
    gate.writeLock().lock();
    try {
      if (hasFailed()) {
        throw new StorageException("the store has failed", false, null);
      }
      return work.get();
    } catch (StorageException e) {
      fail(e);
      throw e;
    } finally {
      gate.writeLock().unlock();
    }
  }

  /** Stores a table's new standing. Only between turns. */
  void save(Ledger ledger, Standing standing) {
    if (!standing.equals(ledger.standing())) {
      engine.commit(
          new Batch().put(Records.numbered(Records.TABLES, ledger.table()), standing.encode()));
      ledger.setStanding(standing);
    }
  }

  /** A failed store takes no writes, so it can move on without its checkpoint. */
  void adopt(Metadata next, Runnable publish) {
    gate.writeLock().lock();
    try {
      if (ledgers.recut(next.ranges()) && !hasFailed()) {
        ledgers.checkpoint(engine, new Batch());
      }
    } catch (StorageException e) {
      fail(e);
    } finally {
      publish.run();
      gate.writeLock().unlock();
    }
  }

  /** Whether a ledger is still its table's, and not one that a new ring has retired. */
  boolean isCurrent(Ledger ledger) {
    return ledger.equals(ledgers.of(ledger.table()));
  }

  void checkpointIfDue() {
    if (!ledgers.needsCheckpoint() || hasFailed()) {
      return;
    }
    gate.writeLock().lock();
    try {
      if (ledgers.needsCheckpoint() && !hasFailed()) {
        ledgers.checkpointSome(engine);
      }
    } catch (StorageException e) {
      fail(e);
    } finally {
      gate.writeLock().unlock();
    }
  }
}
