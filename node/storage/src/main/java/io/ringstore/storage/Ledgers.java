package io.ringstore.storage;

import io.ringstore.model.key.TokenRange;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Ranges;
import io.ringstore.peer.v1.TallyRecord;
import io.ringstore.storage.engine.Batch;
import io.ringstore.storage.engine.Engine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * The ledger of every table, kept exact across a crash.
 *
 * <p>Each commit carries one journal record with what it adds to the tallies. The sums are
 * order-free, so opening a store adds all journal records to the last checkpoint, in any order. A
 * checkpoint stores the tallies and empties the journal.
 */
final class Ledgers {
  private static final int JOURNAL_RECORDS = 8_192;
  private static final long JOURNAL_BYTES = 16 << 20;

  private final Map<Integer, Ledger> ledgers = new ConcurrentHashMap<>();
  private final AtomicInteger journalRecords = new AtomicInteger();
  private final AtomicLong journalBytes = new AtomicLong();

  private final Activity activity = new Activity();
  private Ranges ranges;

  private Ledgers(Ranges ranges) {
    this.ranges = ranges;
  }

  static Ledgers load(Engine engine, Supplier<Metadata> metadata) {
    Ledgers loaded = new Ledgers(metadata.get().ranges());
    try (Engine.View view = engine.view()) {
      Records.forEach(
          view,
          Records.TABLES,
          (key, value) -> loaded.of(Records.numberOf(key)).setStanding(Standing.decode(value)));
      Records.forEach(
          view,
          Records.TALLIES,
          (key, value) -> {
            TallyRecord record = Records.parse(TallyRecord.parser(), value);
            loaded
                .of(Records.numberOf(key))
                .load(new TokenRange(record.getFirstToken(), Records.tokenOf(key)), record);
          });
      Records.forEach(
          view,
          Records.JOURNAL,
          (key, value) -> {
            loaded.add(Delta.decode(value));
            loaded.journalRecords.set(Records.numberOf(key) + 1);
            loaded.journalBytes.addAndGet(value.length);
          });
      // From the entries, since counts can be off while ranges are being audited.
      loaded.ledgers.values().stream()
          .filter(ledger -> StoredDeletes.anyIn(view, ledger.table()))
          .forEach(Ledger::expectRangeDeletes);
    }
    loaded.ledgers.values().forEach(Ledger::finishLoading);
    // A crash came between storing a new ring and the checkpoint that goes with it.
    if (loaded.ledgers.values().stream().anyMatch(Ledger::hasObsoleteRecords)) {
      loaded.checkpoint(engine, new Batch());
    }
    return loaded;
  }

  Ledger of(int table) {
    Ledger ledger = ledgers.get(table);
    return ledger != null ? ledger : create(table);
  }

  private synchronized Ledger create(int table) {
    return ledgers.computeIfAbsent(table, id -> new Ledger(id, ranges));
  }

  /** Moves every ledger to other cuts, and says whether they differ. A checkpoint must follow. */
  synchronized boolean recut(Ranges next) {
    if (next.equals(ranges)) {
      return false;
    }
    ranges = next;
    ledgers.replaceAll((table, ledger) -> ledger.recut(next));
    return true;
  }

  /** The tables that have a ledger, dropped ones included, ascending. */
  List<Integer> tables() {
    return ledgers.keySet().stream().sorted().toList();
  }

  Activity activity() {
    return activity;
  }

  void remove(int table) {
    ledgers.remove(table);
  }

  /** Commits a batch with the journal record of its deltas. Writers may call this at once. */
  void commit(Engine engine, Batch batch, List<Delta> deltas) {
    byte[] record = Delta.encode(deltas);
    journalBytes.addAndGet(record.length);
    activity.begin(deltas);
    engine.commit(
        batch.put(Records.numbered(Records.JOURNAL, journalRecords.getAndIncrement()), record));
    add(deltas);
    activity.end(deltas);
  }

  boolean needsCheckpoint() {
    return journalRecords.get() >= JOURNAL_RECORDS || journalBytes.get() >= JOURNAL_BYTES;
  }

  /** Commits a batch together with a checkpoint. No other commit may be under way. */
  void checkpoint(Engine engine, Batch batch) {
    for (int table : tables()) {
      of(table).checkpoint(batch);
    }
    // One by one, because a range tombstone in the memtable would slow every read.
    for (int record = journalRecords.getAndSet(0) - 1; record >= 0; record--) {
      batch.delete(Records.numbered(Records.JOURNAL, record));
    }
    journalBytes.set(0);
    engine.commit(batch);
  }

  private void add(List<Delta> deltas) {
    Ledger ledger = null;
    for (Delta delta : deltas) {
      if (ledger == null || ledger.table() != delta.table) {
        ledger = of(delta.table);
      }
      ledger.add(delta);
    }
  }
}
