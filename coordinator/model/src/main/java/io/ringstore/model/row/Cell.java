package io.ringstore.model.row;

import com.google.protobuf.ByteString;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One versioned value of a row.
 *
 * @param column the column's id, or {@link #LIVENESS}
 * @param element the sortable form of a set's element or a map's key. In a collection, the cell
 *     with none is a tombstone that hides the elements of earlier writes
 * @param value null in a tombstone, and in an expired cell whose value has been freed
 */
public record Cell(
    int column,
    @Nullable ByteString element,
    Version version,
    boolean tombstone,
    @Nullable ByteString value) {
  /** The column of the empty cell that every put writes, so that a row can exist with no values. */
  public static final int LIVENESS = 0;

  private static final Comparator<@Nullable ByteString> BYTES =
      Comparator.nullsFirst(ByteString.unsignedLexicographicalComparator());

  public static Cell of(
      int column, @Nullable ByteString element, Version version, ByteString value) {
    return new Cell(column, element, version, false, value);
  }

  public static Cell deleted(int column, @Nullable ByteString element, Version version) {
    return new Cell(column, element, version, true, null);
  }

  /**
   * A piece of a linearizable table's bookkeeping. It is never live, and keeps its value until it
   * is purged, which happens as to a delete.
   */
  public static Cell note(ByteString name, Version version, ByteString value) {
    return of(LIVENESS, name, version, value);
  }

  /** The order of cells in a row: by column, then by element. */
  public static int compareNames(Cell a, Cell b) {
    return a.column != b.column
        ? Integer.compare(a.column, b.column)
        : BYTES.compare(a.element, b.element);
  }

  public boolean isLive(long nowMicros) {
    return value != null && nowMicros < version.expiry() && !isNote();
  }

  boolean isNote() {
    return column == LIVENESS && element != null;
  }

  /** The time that a purge must reach before it may forget this cell. */
  long purgeDue() {
    return tombstone || isNote()
        ? version.deleteDue()
        : Math.max(version.expiry(), version.timestamp());
  }

  /** Which of two cells with one name stays; {@code a} if they are the same. */
  static Cell winner(Cell a, Cell b) {
    int order = a.version.compareTo(b.version);
    if (order != 0) {
      return order > 0 ? a : b;
    }
    // One write: the cells are the same, unless a replica has freed the value.
    if (a.tombstone != b.tombstone) {
      return a.tombstone ? a : b;
    }
    return BYTES.compare(a.value, b.value) <= 0 ? a : b;
  }
}
