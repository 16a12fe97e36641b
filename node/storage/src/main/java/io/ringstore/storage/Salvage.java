package io.ringstore.storage;

import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Shift;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Marks;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.storage.engine.Batch;
import io.ringstore.storage.engine.Engine;
import io.ringstore.storage.engine.StorageException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies what can still be read of a damaged engine into an empty one. A range with anything
 * unreadable is marked lost: it is not served until it has been rebuilt from the other replicas.
 */
public final class Salvage {

  private final BulkCommit commits;

  private Salvage(BulkCommit commits) {
    this.commits = commits;
  }

  /**
   * Returns how many ranges were lost.
   *
   * @param damaged null if it could not be opened at all
   * @param whole false if it may lack writes that left no trace, as when its log was cut
   */
  public static int copy(
      @Nullable Engine damaged,
      boolean whole,
      Engine fresh,
      Metadata metadata,
      int self,
      long nowMicros) {
    Ledgers ledgers = Ledgers.load(fresh, () -> metadata);
    Salvage salvage = new Salvage(new BulkCommit(fresh, ledgers));
    Batch standings = new Batch();
    int lostRanges = 0;
    for (TableSchema table : metadata.tables()) {
      Standing known = damaged == null ? null : standingOf(damaged, table);
      Standing standing = known == null ? Standing.NEW : known;
      boolean complete = whole && known != null;
      List<TokenRange> lost = new ArrayList<>();
      Shift shift = metadata.shift(table);
      for (int index = 0; index < metadata.ranges().size(); index++) {
        boolean held = shift.before().holds(self, index) || shift.after().holds(self, index);
        // Rows that are only waiting to be handed over are never rebuilt, so they are kept only if
        // none of their deletes can have gone missing. The replicas have all but writes at ONE.
        if (!held && !(complete && metadata.state().containsHandovers(self))) {
          continue;
        }
        TokenRange range = metadata.ranges().get(index);
        boolean copied = damaged != null && salvage.copyRange(damaged, range.keys(table.id()));
        if (held && (!copied || !complete || standing.isLost(range))) {
          lost.add(range);
        }
      }
      standings.put(
          Records.numbered(Records.TABLES, table.id()),
          standing.with(standing.seals(), standing.marks(), Marks.of(lost, nowMicros)).encode());
      lostRanges += lost.size();
    }
    salvage.commits.flush();
    ledgers.checkpoint(fresh, standings);
    return lostRanges;
  }

  private static @Nullable Standing standingOf(Engine damaged, TableSchema table) {
    try {
      byte[] record = damaged.get(Records.numbered(Records.TABLES, table.id()));
      return record == null ? Standing.NEW : Standing.decode(record);
    } catch (StorageException e) {
      return null;
    }
  }

  /** Rows are kept only with all of their range deletes, or deleted rows could come back. */
  private boolean copyRange(Engine damaged, KeySpan keys) {
    try (Engine.View view = damaged.view()) {
      return copyEntries(
              view,
              Records.in(Records.DELETES, keys.from()),
              Records.in(Records.DELETES, keys.to()))
          && copyEntries(view, keys.from().bytes(), keys.to().bytes());
    }
  }

  /** Copies from the start up to any damage, and then from the end back to it. */
  private boolean copyEntries(Engine.View view, byte[] from, byte[] to) {
    byte[] unread = from;
    for (boolean reverse : new boolean[] {false, true}) {
      try (Engine.Cursor cursor = view.cursor(unread, to, reverse)) {
        for (byte[][] entry = next(cursor); entry != null; entry = next(cursor)) {
          if (entry.length == 0) {
            return !reverse;
          }
          add(entry[0], entry[1]);
          unread = reverse ? unread : Arrays.copyOf(entry[0], entry[0].length + 1);
        }
      }
    }
    return false;
  }

  /** The next key and value, nothing at the end, or null at damage. */
  private static byte @Nullable [][] next(Engine.Cursor cursor) {
    try {
      return cursor.advance() ? new byte[][] {cursor.key(), cursor.value()} : new byte[0][];
    } catch (StorageException e) {
      return null;
    }
  }

  private void add(byte[] key, byte[] value) {
    commits.add(
        key,
        value,
        key[0] == Records.DELETES
            ? Delta.ofDelete(StoredDeletes.parse(value), 1)
            : Delta.ofRow(Key.wrap(key), null, KeyedRow.wrap(Key.wrap(key), value)));
  }
}
