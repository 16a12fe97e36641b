package io.ringstore.model.row;

import io.ringstore.model.schema.TableSchema;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A row's cells and its latest delete. Immutable, and always normal: cells are in name order, and
 * none is hidden by a delete. A method that changes nothing returns the same instance.
 */
public final class Row {
  public static final Row EMPTY = new Row(null, new Cell[0]);

  final @Nullable Version deletion;
  final Cell[] cells;

  Row(@Nullable Version deletion, Cell[] cells) {
    this.deletion = deletion;
    this.cells = cells;
  }

  /** A row of {@code cells}, which must be in name order, less those that a delete hides. */
  public static Row of(@Nullable Version deletion, Collection<Cell> cells) {
    return new Row(deletion, cells.toArray(new Cell[0])).merge(EMPTY);
  }

  /**
   * The one merge, for writes, reads and repair alike. It is commutative, associative and
   * idempotent, and does not read the clock. If one side has all that stays, it returns that side.
   */
  public Row merge(Row other) {
    Version deleted = Version.max(deletion, other.deletion);
    Cell[] merged = new Cell[cells.length + other.cells.length];
    int count = 0;
    Cell columnHead = null;
    for (int i = 0, j = 0; i < cells.length || j < other.cells.length; ) {
      int order =
          i == cells.length
              ? 1
              : j == other.cells.length ? -1 : Cell.compareNames(cells[i], other.cells[j]);
      Cell cell =
          order < 0
              ? cells[i++]
              : order > 0 ? other.cells[j++] : Cell.winner(cells[i++], other.cells[j++]);
      if (cell.element() == null) {
        columnHead = cell;
      }
      if (!isHidden(cell, deleted, columnHead)) {
        merged[count++] = cell;
      }
    }
    if (consistsOf(deleted, merged, count)) {
      return this;
    }
    return other.consistsOf(deleted, merged, count)
        ? other
        : new Row(deleted, Arrays.copyOf(merged, count));
  }

  /** Whether the cells are as every method here leaves them, and expects them. */
  boolean isNormal() {
    Cell columnHead = null;
    for (int i = 0; i < cells.length; i++) {
      Cell cell = cells[i];
      if (cell.element() == null) {
        columnHead = cell;
      }
      boolean inOrder =
          i == 0 ? cell.column() >= Cell.LIVENESS : Cell.compareNames(cells[i - 1], cell) < 0;
      if (!inOrder || isHidden(cell, deletion, columnHead)) {
        return false;
      }
    }
    return true;
  }

  /** {@code columnHead} is the last cell so far that has no element. */
  private static boolean isHidden(Cell cell, @Nullable Version deleted, @Nullable Cell columnHead) {
    return (deleted != null && cell.version().timestamp() <= deleted.timestamp())
        || (cell.element() != null
            && columnHead != null
            && columnHead.column() == cell.column()
            && cell.version().precedes(columnHead.version()));
  }

  /** This row with a range delete that covers it taken on as its own. */
  public Row deletedAt(@Nullable Version delete) {
    return delete == null ? this : merge(new Row(delete, EMPTY.cells));
  }

  /** What this row adds to a range delete that covers it. */
  public Row under(@Nullable Version delete) {
    if (delete == null) {
      return this;
    }
    boolean keepDeletion = deletion != null && deletion.timestamp() > delete.timestamp();
    return keep(
        keepDeletion ? deletion : null, cell -> cell.version().timestamp() > delete.timestamp());
  }

  /** This row without the deletes and expired cells that a purge up to {@code mark} forgets. */
  public Row purged(long mark) {
    boolean keepDeletion = deletion != null && deletion.deleteDue() > mark;
    return keep(keepDeletion ? deletion : null, cell -> cell.purgeDue() > mark);
  }

  /** This row without the cells of writes stamped at or before {@code micros}. */
  public Row writtenAfter(long micros) {
    return keep(deletion, cell -> cell.version().stamp() > micros);
  }

  /** This row without cells of columns that the table no longer has. */
  public Row within(TableSchema table) {
    return keep(
        deletion,
        cell -> cell.column() == Cell.LIVENESS || table.findColumn(cell.column()) != null);
  }

  /** This row without the values that had expired by {@code micros}. Its hash does not change. */
  public Row freed(long micros) {
    if (freeDue() > micros) {
      return this;
    }
    Cell[] freed = cells.clone();
    for (int i = 0; i < freed.length; i++) {
      Cell cell = freed[i];
      if (!cell.isLive(micros)) {
        freed[i] = new Cell(cell.column(), cell.element(), cell.version(), cell.tombstone(), null);
      }
    }
    return new Row(deletion, freed);
  }

  /** This row with every timestamp moved on. Its cells expire when they did. */
  Row later(long micros) {
    return new Row(
        deletion == null ? null : deletion.later(micros),
        Arrays.stream(cells)
            .map(
                cell ->
                    new Cell(
                        cell.column(),
                        cell.element(),
                        cell.version().later(micros),
                        cell.tombstone(),
                        cell.value()))
            .toArray(Cell[]::new));
  }

  /** Whether a cell expires after {@code fromMicros}, and by {@code toMicros}. */
  public boolean expiresBetween(long fromMicros, long toMicros) {
    for (Cell cell : cells) {
      if (fromMicros < cell.version().expiry() && cell.version().expiry() <= toMicros) {
        return true;
      }
    }
    return false;
  }

  public List<Cell> cellsOf(int column) {
    return Collections.unmodifiableList(
        Arrays.asList(cells).subList(firstOf(column), firstOf(column + 1)));
  }

  private int firstOf(int column) {
    int found =
        Arrays.binarySearch(cells, Cell.deleted(column, null, Version.UNDATED), Cell::compareNames);
    return found >= 0 ? found : -found - 1;
  }

  public boolean isEmpty() {
    return deletion == null && cells.length == 0;
  }

  public boolean isLive(long nowMicros) {
    for (Cell cell : cells) {
      if (cell.isLive(nowMicros)) {
        return true;
      }
    }
    return false;
  }

  /** When the first value that is still held expires, or {@link Version#NEVER}. */
  public long freeDue() {
    long due = Version.NEVER;
    for (Cell cell : cells) {
      if (cell.value() != null) {
        due = Math.min(due, cell.version().expiry());
      }
    }
    return due;
  }

  /** The earliest mark that purges a delete, a freed cell or a note, or {@link Version#NEVER}. */
  public long purgeDue() {
    long due = deletion == null ? Version.NEVER : deletion.deleteDue();
    for (Cell cell : cells) {
      if (cell.value() == null || cell.isNote()) {
        due = Math.min(due, cell.purgeDue());
      }
    }
    return due;
  }

  public long newestTimestamp() {
    long newest = deletion == null ? Long.MIN_VALUE : deletion.timestamp();
    for (Cell cell : cells) {
      newest = Math.max(newest, cell.version().timestamp());
    }
    return newest;
  }

  public int cellCount() {
    return cells.length;
  }

  public Cell cell(int index) {
    return cells[index];
  }

  @SuppressWarnings("ReferenceEquality") // Identity is how "nothing changed" is told cheaply.
  private boolean consistsOf(@Nullable Version deleted, Cell[] kept, int count) {
    if (count != cells.length || deleted != deletion) {
      return false;
    }
    for (int i = 0; i < count; i++) {
      if (kept[i] != cells[i]) {
        return false;
      }
    }
    return true;
  }

  private Row keep(@Nullable Version deleted, Predicate<Cell> stays) {
    int same = 0;
    while (same < cells.length && stays.test(cells[same])) {
      same++;
    }
    if (consistsOf(deleted, cells, same)) {
      return this;
    }
    return new Row(deleted, Arrays.stream(cells).filter(stays).toArray(Cell[]::new));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row
        && Objects.equals(deletion, row.deletion)
        && Arrays.equals(cells, row.cells);
  }

  @Override
  public int hashCode() {
    return 31 * Objects.hashCode(deletion) + Arrays.hashCode(cells);
  }

  @Override
  public String toString() {
    return "Row[deletion=" + deletion + ", cells=" + Arrays.toString(cells) + "]";
  }
}
