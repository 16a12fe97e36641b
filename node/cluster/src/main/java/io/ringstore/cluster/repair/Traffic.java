package io.ringstore.cluster.repair;

/** Tells background work whether clients are using this replica. Thread-safe. */
public final class Traffic {
  private volatile boolean seen;

  /** Called for each read and write; it rarely writes, so loops do not contend. */
  public void note() {
    if (!seen) {
      seen = true;
    }
  }

  /** Whether there was any since the last call. */
  boolean poll() {
    boolean was = seen;
    seen = false;
    return was;
  }
}
