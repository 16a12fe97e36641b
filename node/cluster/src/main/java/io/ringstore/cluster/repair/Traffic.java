package io.ringstore.cluster.repair;

/** Tells background work whether clients are using this replica. */
public final class Traffic {
  private volatile boolean seen;
  private boolean busy;

  /** Called for each read and write, on any loop. It rarely writes, so loops do not contend. */
  public void note() {
    if (!seen) {
      seen = true;
    }
  }

  /** Starts a new period. On the control loop. */
  void poll() {
    busy = seen;
    seen = false;
  }

  /** Whether there was any in the last period. On the control loop. */
  boolean isBusy() {
    return busy;
  }
}
