package io.ringstore.checker;

import org.jspecify.annotations.Nullable;

/**
 * What a read said of one row. Times are true microseconds since 1970.
 *
 * @param value null if the row was absent
 */
public record RowRead(
    RowHistory.RowId row,
    @Nullable Long value,
    long writeTime,
    long invoked,
    long finished,
    Level level) {
  /** The write time of an absent row, and of a set's element, which has none of its own. */
  public static final long NOT_TOLD = 0;

  /** What the read may be held to. */
  public enum Level {
    ONE,
    QUORUM,
    /** After the faults, when even writes at ONE have spread. */
    SETTLED
  }
}
