package io.ringstore.storage;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.storage.engine.Batch;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Removes what no read can see any more: purged tombstones, rows under range deletes, expired
 * values, and dropped columns and tables. It only finds the rows; the writers change them, because
 * nothing else can do so without racing a write.
 *
 * <p>It works in short steps on the background threads. The caller runs one step at a time.
 */
public final class Sweeper {
  private final Store store;
  private final StoreCore core;
  private final ArrayDeque<Integer> tables = new ArrayDeque<>();
  private @Nullable TableSweep sweep;

  Sweeper(Store store, StoreCore core) {
    this.store = store;
    this.core = core;
  }

  /**
   * Does a little of the current pass over all tables, and gives false once the pass has ended.
   *
   * @param expiredMicros values that expired up to this time are freed
   */
  public CompletableFuture<Boolean> step(long expiredMicros) {
    return completedFuture(expiredMicros)
        .thenComposeAsync(this::advance, store.threads().background());
  }

  private CompletableFuture<Boolean> advance(long expiredMicros) {
    if (sweep == null && tables.isEmpty()) {
      tables.addAll(core.ledgers.tables());
    }
    while (true) {
      if (sweep != null) {
        TableSweep current = sweep;
        // Forgotten first: a step that fails must not be taken for done.
        sweep = null;
        RowSet found = current.nextRows();
        if (found != null) {
          return store
              .apply(
                  found,
                  new Change.Swept(current.expiredMicros()),
                  Long.MAX_VALUE,
                  store.threads().background())
              .thenApply(
                  verdict -> {
                    sweep = verdict == Verdict.DONE ? current : null;
                    return true;
                  });
        }
        current.finish();
      }
      Integer id = tables.poll();
      if (id == null) {
        return completedFuture(false);
      }
      Metadata metadata = core.metadata.get();
      TableSchema table = metadata.findTable(id);
      if (table == null) {
        drop(id);
      } else {
        sweep = new TableSweep(core, store.reader(), metadata, table, expiredMicros);
      }
    }
  }

  /** The table's record goes last, so that a crash on the way leaves the work to be found again. */
  private void drop(int table) {
    byte[] record = Records.numbered(Records.TABLES, table);
    Batch batch = new Batch().put(record, Standing.NEW.encode());
    for (byte space :
        new byte[] {Key.ROW_SPACE, Records.DELETES, Records.TALLIES, Records.CHECKPOINTS}) {
      batch.deleteRange(Records.numbered(space, table), Records.numbered(space, table + 1));
    }
    core.betweenTurns(
        () -> {
          core.ledgers.remove(table);
          core.ledgers.checkpoint(core.engine, batch);
          return true;
        });
    TableSweep.reclaim(core, KeySpan.ofTable(table));
    core.betweenTurns(
        () -> {
          core.engine.commit(new Batch().delete(record));
          return true;
        });
  }
}
