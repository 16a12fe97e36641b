package io.ringstore.storage;

/** What a tally counts. The order is on disk. */
public enum Count {
  /** Rows that hold a value. */
  ROWS,
  /** Range deletes, and rows that hold a delete or a freed cell. */
  TOMBSTONES,
  /** Rows that hold a value with a TTL. */
  EXPIRING,
  RANGE_DELETES,
  BYTES,
  /** Rows of notes, which are no tombstones. */
  NOTES;

  static final int KINDS = values().length;
}
