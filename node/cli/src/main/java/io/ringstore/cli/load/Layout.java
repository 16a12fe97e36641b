package io.ringstore.cli.load;

/** How a table spreads the generator's keys over partitions. */
public enum Layout {
  /** A partition for each key. */
  NARROW("narrow"),

  /** {@link #PARTITION_ROWS} consecutive keys in each partition, clustered by key. */
  WIDE("wide");

  public static final int PARTITION_ROWS = 1_000;

  private final String table;

  Layout(String table) {
    this.table = table;
  }

  /** The table's name, as "keyspace.table". */
  public String tableIn(String keyspace) {
    return keyspace + "." + table;
  }

  /** Keys are never negative. */
  public long partitionOf(long key) {
    return this == WIDE ? key / PARTITION_ROWS : key;
  }
}
