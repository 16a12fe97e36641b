package io.ringstore.bench;

import java.io.IOException;

/** What the repair rows do to a store's replicas, through the store's own commands. */
interface Replicas {
  /** Writes rows at QUORUM. */
  interface Writes {
    void run() throws InterruptedException;
  }

  /** Runs the store's full repair of a keyspace. The value is the whole command's seconds. */
  Figures repair(String keyspace) throws IOException, InterruptedException;

  /** Turns off, or back on, whatever would deliver a missed write before a repair does. */
  void setSelfHealing(boolean on) throws IOException, InterruptedException;

  /** Restarts the nodes with background repair on or off. Only Ringstore has any. */
  default void setBackgroundRepair(boolean on) throws IOException, InterruptedException {
    throw new UnsupportedOperationException("this store has no background repair");
  }

  /**
   * Has the last node miss the writes, confirms that it lacks them, and then repairs.
   *
   * @param rows how many new rows {@code writes} adds to the keyspace's narrow table
   */
  Figures repairMissing(String keyspace, int rows, Writes writes)
      throws IOException, InterruptedException;
}
