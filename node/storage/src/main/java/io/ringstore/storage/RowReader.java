package io.ringstore.storage;

import com.google.common.primitives.Ints;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RangeDelete;
import io.ringstore.model.row.RangeDeletes;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.row.Version;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.storage.engine.Engine;
import io.ringstore.storage.engine.StorageException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows as every replica would keep them, whether or not this one has swept yet. Thread-safe.
 */
public final class RowReader {
  private static final int FEW_DELETES = 16;
  private static final int MOST_DELETES = 1_000;

  private final StoreCore core;

  RowReader(StoreCore core) {
    this.core = core;
  }

  /** Like {@link #row}, but returns null rather than wait for the disk. */
  @SuppressWarnings("ReferenceEquality") // NOT_CACHED is told by identity.
  public @Nullable StoredPage cachedRow(TableSchema table, Key key) {
    Ledger ledger = core.ledgers.of(table.id());
    Standing standing = ledger.standing();
    if (ledger.mayHaveRangeDeletes()) {
      return null;
    }
    byte[] bytes;
    try {
      bytes = core.engine.getCached(key.bytes());
    } catch (StorageException e) {
      return null; // The read that may wait meets the fault again, and reports it.
    }
    return bytes == Engine.NOT_CACHED || ledger.mayHaveRangeDeletes()
        ? null
        : single(table, standing, key, bytes, null);
  }

  /** One row. A range delete that covers it comes as a delete of the row. */
  public StoredPage row(TableSchema table, Key key) {
    Ledger ledger = core.ledgers.of(table.id());
    Standing standing = ledger.standing();
    return core.reading(
        () -> {
          if (!ledger.mayHaveRangeDeletes()) {
            byte[] bytes = core.engine.get(key.bytes());
            if (!ledger.mayHaveRangeDeletes()) {
              return single(table, standing, key, bytes, null);
            }
          }
          try (Engine.View view = core.engine.view();
              Engine.Cursor cursor = view.cursor(key.bytes(), key.next().bytes(), false)) {
            return single(
                table,
                standing,
                key,
                cursor.advance() ? cursor.value() : null,
                StoredDeletes.covering(view, key));
          }
        });
  }

  /**
   * A page of up to {@code rowLimit} rows that are live at {@code nowMicros}, and the dead among
   * them.
   */
  public StoredPage page(
      TableSchema table, KeySpan span, boolean reverse, int rowLimit, long nowMicros) {
    Ledger ledger = core.ledgers.of(table.id());
    Standing standing = ledger.standing();
    List<KeyedRow> rows = new ArrayList<>();
    long token = span.from().token();
    long quiet = core.ledgers.activity().quietSince(token);
    OptionalLong tally = tally(span);
    Scanned scanned =
        scan(
            ledger,
            span,
            reverse,
            rowLimit,
            (stored, visible) -> {
              KeyedRow tidy = stored.with(standing.tidy(visible, table, stored.key().token()));
              return tidy != null && rows.add(tidy) && tidy.row().isLive(nowMicros);
            });
    if (reverse) {
      Collections.reverse(rows);
    }
    RangeDeletes deletes =
        scanned
            .deletes
            .within(scanned.cut == null ? span : span.upTo(scanned.cut, reverse))
            .filter(delete -> !isPurged(delete, standing.marks()));
    boolean exact = core.ledgers.activity().isStillQuiet(token, quiet);
    return new StoredPage(
        new RowSet(rows, deletes),
        scanned.cut,
        standing.marks(),
        exact ? tally : OptionalLong.empty());
  }

  /**
   * The digest of the segment around a span of one partition. Empty during a commit to the
   * partition, whose rows another read may already have seen.
   */
  public OptionalLong tally(KeySpan span) {
    long token = span.from().token();
    if (token != span.lastToken()) {
      return OptionalLong.empty();
    }
    long quiet = core.ledgers.activity().quietSince(token);
    OptionalLong digest = core.ledgers.of(span.from().table()).digestAround(token);
    return core.ledgers.activity().isStillQuiet(token, quiet) ? digest : OptionalLong.empty();
  }

  /**
   * Whether some range deletes would have to rewrite more of the stored ones than one commit may.
   */
  public boolean replacesTooMany(List<RangeDelete> deletes) {
    return core.reading(
        () -> {
          try (Engine.View view = core.engine.view()) {
            return StoredDeletes.replacedBy(view, deletes) > Limits.REPLACED_RANGE_DELETES;
          }
        });
  }

  /** Sees each stored row of a scan. */
  interface Visitor {
    /** {@code visible} is what range deletes leave of it. Returns whether it counts as live. */
    boolean visit(KeyedRow stored, Row visible);
  }

  /** The whole range deletes that touch what a scan covered, and where it stopped if early. */
  record Scanned(RangeDeletes deletes, @Nullable Key cut) {}

  /** Walks one snapshot of a span, as far as the limits on a page allow. */
  Scanned scan(Ledger ledger, KeySpan span, boolean reverse, int rowLimit, Visitor visitor) {
    return core.reading(
        () -> {
          try (Engine.View view = core.engine.view()) {
            int most = Ints.constrainToRange(rowLimit, FEW_DELETES, MOST_DELETES);
            List<RangeDelete> found =
                ledger.mayHaveRangeDeletes()
                    ? StoredDeletes.touching(view, span, reverse, most + 1)
                    : List.of();
            int fitting = fitting(found, most);
            RangeDeletes deletes = RangeDeletes.of(found.subList(0, fitting));
            Key cut = null;
            if (fitting < found.size()) {
              KeySpan last = found.get(fitting - 1).span();
              cut = reverse ? last.from() : last.to();
            }
            Key rowCut =
                scanRows(
                    view,
                    cut == null ? span : span.upTo(cut, reverse),
                    reverse,
                    rowLimit,
                    deletes,
                    visitor);
            if (rowCut == null && cut != null && span.beyond(cut, reverse).isEmpty()) {
              cut = null;
            }
            return new Scanned(deletes, rowCut != null ? rowCut : cut);
          }
        });
  }

  /** At least two, because the first may only adjoin the span, and a page must make progress. */
  private static int fitting(List<RangeDelete> deletes, int most) {
    int count = 0;
    for (long bytes = 0;
        count < Math.min(most, deletes.size()) && (count < 2 || bytes < Limits.PAGE_BYTES);
        count++) {
      bytes += deletes.get(count).size();
    }
    return count;
  }

  private static @Nullable Key scanRows(
      Engine.View view,
      KeySpan span,
      boolean reverse,
      int rowLimit,
      RangeDeletes deletes,
      Visitor visitor) {
    int live = 0;
    int dead = 0;
    long bytes = 0;
    Key last = null;
    try (Engine.Cursor cursor = view.cursor(span.from().bytes(), span.to().bytes(), reverse)) {
      while (cursor.advance()) {
        if (last != null
            && (live >= rowLimit || dead >= Limits.PAGE_TOMBSTONES || bytes >= Limits.PAGE_BYTES)) {
          return reverse ? last : last.next();
        }
        KeyedRow stored = KeyedRow.wrap(Key.wrap(cursor.key()), cursor.value());
        bytes += stored.size();
        if (last != null && bytes > Limits.PAGE_BYTES) {
          return reverse ? last : last.next();
        }
        if (visitor.visit(stored, stored.row().under(deletes.covering(stored.key())))) {
          live++;
        } else {
          dead++;
        }
        last = stored.key();
      }
    }
    return null;
  }

  static boolean isPurged(RangeDelete delete, Marks marks) {
    return delete.version().deleteDue() <= marks.at(delete.token());
  }

  private static StoredPage single(
      TableSchema table,
      Standing standing,
      Key key,
      byte @Nullable [] bytes,
      @Nullable Version delete) {
    if (bytes == null && delete == null) {
      return new StoredPage(RowSet.EMPTY, standing.marks());
    }
    KeyedRow stored = bytes == null ? KeyedRow.of(key, Row.EMPTY) : KeyedRow.wrap(key, bytes);
    Row row = standing.tidy(stored.row().deletedAt(delete), table, key.token());
    return new StoredPage(RowSet.of(stored.with(row)), standing.marks());
  }
}
