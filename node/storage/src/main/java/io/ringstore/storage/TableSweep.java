package io.ringstore.storage;

import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Ranges;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.RangeDelete;
import io.ringstore.model.row.RangeDeletes;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.row.Version;
import io.ringstore.model.schema.TableSchema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One sweep over the segments of a table that have something due. Used by one thread at a time. */
final class TableSweep {
  private static final int STEP_ROWS = 2_000;

  /** Less garbage than this in one range waits for the rest of its table. */
  private static final long RANGE_RECLAIM_BYTES = 4 << 20;

  private final StoreCore core;
  private final RowReader reader;
  private final Ranges ranges;
  private TableSchema table;
  private final Ledger ledger;
  private final long expiredMicros;
  private final int drops;
  private final ArrayDeque<Integer> segments;
  private final Map<Integer, Swept> sweptByRange = new TreeMap<>();

  // The segment under way. A range delete may go only after all rows that it covers, so a segment
  // is walked with one set of marks, and a delete goes when the walk has passed its end.
  private @Nullable KeySpan rest;
  private int segment;
  private Standing standing = Standing.NEW;
  private int stepRows;
  private long stepBytes;

  /** How much a sweep has removed or rewritten. */
  private static final class Swept {
    long rows;
    long bytes;
  }

  TableSweep(
      StoreCore core, RowReader reader, Metadata metadata, TableSchema table, long expiredMicros) {
    this.core = core;
    this.reader = reader;
    this.table = table;
    this.ledger = core.ledgers.of(table.id());
    this.ranges = ledger.ranges();
    this.expiredMicros = expiredMicros;
    this.drops = sweepableDrops(metadata, table, ledger);
    this.segments =
        new ArrayDeque<>(
            ledger.segmentsToSweep(expiredMicros, drops > ledger.standing().sweptDrops()));
  }

  /** New drops wait for the audits: until then, the ledger cannot tell which segments hold rows. */
  private static int sweepableDrops(Metadata metadata, TableSchema table, Ledger ledger) {
    int dropped =
        metadata.state().getTablesOrThrow(table.id()).getLastColumnId() - table.columns().size();
    int swept = ledger.standing().sweptDrops();
    return dropped > swept && ledger.unaudited().length == 0 ? dropped : swept;
  }

  long expiredMicros() {
    return expiredMicros;
  }

  /** The next rows to tidy and range deletes to remove, which may be none; null at the end. */
  @Nullable RowSet nextRows() {
    if ((rest == null && segments.isEmpty()) || !core.isCurrent(ledger)) {
      return null;
    }
    List<KeyedRow> rows = new ArrayList<>();
    List<RangeDelete> purged = new ArrayList<>();
    stepRows = 0;
    stepBytes = 0;
    while (stepRows < STEP_ROWS
        && stepBytes < Limits.PAGE_BYTES
        && (rest != null || !segments.isEmpty())) {
      if (rest == null) {
        segment = segments.remove();
        ledger.clearDue(segment);
        standing = ledger.standing();
        // A column that was added since the sweep began has due times too.
        table = Objects.requireNonNullElse(core.metadata.get().findTable(table.id()), table);
      }
      KeySpan span = rest != null ? rest : Segments.keys(ranges, table.id(), segment);
      RowReader.Scanned scanned =
          reader.scan(
              ledger, span, false, STEP_ROWS, (stored, visible) -> visit(stored, visible, rows));
      Key cut = scanned.cut();
      for (RangeDelete delete : scanned.deletes().pieces()) {
        if (!RowReader.isPurged(delete, standing.marks())) {
          ledger.expect(segment, Version.NEVER, delete.version().deleteDue());
        } else if (cut == null || !cut.isBefore(delete.span().to())) {
          purged.add(delete);
        }
      }
      stepRows += 1 + scanned.deletes().pieces().size();
      rest = cut == null ? null : span.beyond(cut, false);
    }
    return new RowSet(rows, RangeDeletes.of(purged));
  }

  @SuppressWarnings("ReferenceEquality") // An unchanged row is the same instance.
  private boolean visit(KeyedRow stored, Row visible, List<KeyedRow> toTidy) {
    Row tidy = standing.tidy(visible, table, stored.key().token()).freed(expiredMicros);
    if (tidy != stored.row()) {
      toTidy.add(KeyedRow.of(stored.key(), Row.EMPTY));
      Swept swept = sweptByRange.computeIfAbsent(Segments.rangeOf(segment), range -> new Swept());
      swept.rows++;
      swept.bytes += stored.size();
    }
    ledger.expect(segment, tidy.freeDue(), tidy.purgeDue());
    stepRows++;
    stepBytes += stored.size();
    return true;
  }

  /** Returns the freed space, where that is worth a compaction. */
  void finish() {
    if (!core.isCurrent(ledger)) {
      return; // Its successor has everything swept again.
    }
    boolean newDrops = drops > ledger.standing().sweptDrops();
    long rows = sweptByRange.values().stream().mapToLong(swept -> swept.rows).sum();
    long bytes = sweptByRange.values().stream().mapToLong(swept -> swept.bytes).sum();
    long unreclaimed = ledger.addUnreclaimedRows(rows);
    if (unreclaimed > 0
        && (newDrops
            || isQuarter(unreclaimed, ledger.count(Count.ROWS))
            || isQuarter(bytes, ledger.count(Count.BYTES)))) {
      ledger.addUnreclaimedRows(-unreclaimed);
      reclaim(core, KeySpan.ofTable(table.id()));
    } else {
      sweptByRange.forEach(
          (range, swept) -> {
            if (swept.bytes >= RANGE_RECLAIM_BYTES
                && isQuarter(swept.bytes, ledger.count(Count.BYTES, range))) {
              reclaim(core, ranges.get(range).keys(table.id()));
            }
          });
    }
    if (newDrops) {
      core.betweenTurns(
          () -> new StandingChange(core, core.ledgers.of(table.id())).noteSwept(drops));
    }
  }

  /** Waiting for this much garbage makes compactions cost in proportion to it. */
  private static boolean isQuarter(long swept, long left) {
    return 4 * swept >= left;
  }

  static void reclaim(StoreCore core, KeySpan keys) {
    core.reading(
        () -> {
          core.engine.reclaim(keys.from().bytes(), keys.to().bytes());
          core.engine.reclaim(
              Records.in(Records.DELETES, keys.from()), Records.in(Records.DELETES, keys.to()));
          return true;
        });
  }
}
