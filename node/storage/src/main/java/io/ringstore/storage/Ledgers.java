package io.ringstore.storage;

import io.ringstore.model.key.TokenRange;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Ranges;
import io.ringstore.peer.v1.TallyRecord;
import io.ringstore.storage.engine.Batch;
import io.ringstore.storage.engine.Engine;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The ledger of every table, kept exact across a crash.
 *
 * <p>Each commit carries one {@link Journal} record with what it adds to the tallies, and opening a
 * store adds those to the last checkpoint. A checkpoint stores the tallies and empties the journal.
 * Writers wait for it, so it is made a few tables at a time.
 */
final class Ledgers {
  private static final int JOURNAL_RECORDS = 8_192;
  private static final long JOURNAL_BYTES = 16 << 20;
  private static final int STEP_EDITS = 2_048;

  /** The journal may grow once more for this many tallies, so that storing them stays cheap. */
  private static final int TALLIES_PER_JOURNAL = 16_384;

  private static final int MOST_JOURNALS = 8;

  private final Map<Integer, Ledger> ledgers = new ConcurrentHashMap<>();
  private final Journal journal = new Journal();
  private volatile @Nullable Checkpoint underWay;
  private volatile int journals = 1;

  /** The tables that are left, and then the journal records before {@code cut}. */
  private static final class Checkpoint {
    final Queue<Integer> tables;
    final long cut;
    int tallies;

    Checkpoint(List<Integer> tables, long cut) {
      this.tables = new ArrayDeque<>(tables);
      this.cut = cut;
    }
  }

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
      loaded.journal.load(view, delta -> loaded.of(delta.table).add(delta));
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
    journal.append(batch, deltas);
    activity.begin(deltas);
    engine.commit(batch);
    add(deltas);
    activity.end(deltas);
  }

  boolean needsCheckpoint() {
    return underWay != null
        || journal.records() >= (long) journals * JOURNAL_RECORDS
        || journal.bytes() >= journals * JOURNAL_BYTES;
  }

  /** Commits a short part of a checkpoint. No other commit may be under way. */
  void checkpointSome(Engine engine) {
    Checkpoint checkpoint = underWay;
    advance(checkpoint != null ? checkpoint : begin(), engine, new Batch(), STEP_EDITS);
  }

  /** Commits a batch together with a whole checkpoint. No other commit may be under way. */
  void checkpoint(Engine engine, Batch batch) {
    advance(begin(), engine, batch, Integer.MAX_VALUE);
  }

  private Checkpoint begin() {
    return new Checkpoint(tables(), journal.cut());
  }

  private void advance(Checkpoint checkpoint, Engine engine, Batch batch, int mostEdits) {
    while (!checkpoint.tables.isEmpty() && batch.edits().size() < mostEdits) {
      int table = checkpoint.tables.remove();
      int before = batch.edits().size();
      of(table).checkpoint(batch);
      if (batch.edits().size() > before) {
        checkpoint.tallies += batch.edits().size() - before;
        journal.markIncluded(batch, table);
      }
    }
    boolean ended = checkpoint.tables.isEmpty() && journal.trim(batch, checkpoint.cut, mostEdits);
    underWay = ended ? null : checkpoint;
    if (ended) {
      journals = Math.min(1 + checkpoint.tallies / TALLIES_PER_JOURNAL, MOST_JOURNALS);
    }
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
