package io.ringstore.model.failure;

import io.ringstore.v1.Reason;

/** The published limits. Each may rise in a later release, and none may fall. */
public final class Limits {
  /** All values of a partition key together, and likewise of a clustering key. */
  public static final int KEY_BYTES = 65_535;

  /** One cell's value, or one element of a set or a map. */
  public static final int VALUE_BYTES = 16 << 20;

  /** One row as stored, with its tombstones. */
  public static final int ROW_BYTES = 32 << 20;

  /** One mutation, as sent and as stored. */
  public static final int MUTATION_BYTES = 32 << 20;

  /** Operations in one mutation. */
  public static final int OPERATIONS = 10_000;

  /** Cells that one mutation writes; each element of a set or a map is one. */
  public static final int CELLS = 250_000;

  /** Earlier range deletes, not yet purged, that the range deletes of one mutation may cover. */
  public static final int REPLACED_RANGE_DELETES = 100_000;

  /** Conditions of one mutation. */
  public static final int CONDITIONS = 1_000;

  public static final int REQUEST_ID_BYTES = 256;

  /** The stored rows that one write to a linearizable table tests or names: one of any size. */
  public static final int TESTED_BYTES = ROW_BYTES + (2 << 20);

  /**
   * The sums of one mutation, and the rows that are remembered of a condition that did not hold.
   */
  public static final int ANSWER_BYTES = 1 << 20;

  /** Nested messages, texts and blobs in one gRPC message: six for each of {@link #CELLS}. */
  public static final int MESSAGE_PARTS = 6 * CELLS;

  /** Calls in one frame of a pipeline. */
  public static final int FRAME_CALLS = 10_000;

  /** Requests in one batch. */
  public static final int BATCH_REQUESTS = 1_000;

  /** The results of one batch. Reads past it fail alone. */
  public static final int BATCH_BYTES = 64 << 20;

  public static final int DEFAULT_PAGE_ROWS = 1_000;
  public static final int PAGE_ROWS = 10_000;

  /** A page ends before the row that would take it past this size, but holds at least one. */
  public static final int PAGE_BYTES = 1 << 20;

  /** A page ends after passing this many deleted or expired rows. */
  public static final int PAGE_TOMBSTONES = 10_000;

  public static final int SCAN_SPLITS = 65_536;
  public static final int DECIMAL_CHARS = 10_000;

  /** 1,000 years. */
  public static final long TTL_SECONDS = 1_000L * 36_525 * 864;

  public static final int NAME_CHARS = 64;

  /** Columns of one table, key columns included. */
  public static final int COLUMNS = 2_000;

  /** Columns of a partition key, and likewise of a clustering key. */
  public static final int KEY_COLUMNS = 32;

  public static final int TABLES = 2_000;
  public static final int KEYSPACES = 1_000;

  /** Replicas of one keyspace, over all data centres. */
  public static final int REPLICAS = 32;

  /** Tokens of one node. */
  public static final int VNODES = 4_096;

  /** Of a cluster: enough to move every slot on its own, with three replicas. */
  public static final int EXTRA_TOKENS = 49_152;

  /** How far a stamp may be from a node's clock. */
  public static final long CLOCK_BOUND_MICROS = 500_000;

  private Limits() {}

  /** Refuses an {@code amount} of {@code unit} above {@code limit}, naming {@code what} has it. */
  public static void check(String what, long amount, long limit, String unit) {
    if (amount > limit) {
      throw new Refusal(
          Reason.LIMIT_EXCEEDED, "%s has %,d %s; the limit is %,d", what, amount, unit, limit);
    }
  }

  public static void checkTtl(long seconds) {
    if (seconds < 0) {
      throw new Refusal(Reason.INVALID_REQUEST, "a TTL cannot be negative, but is %d", seconds);
    }
    check("the TTL", seconds, TTL_SECONDS, "seconds");
  }
}
