package io.ringstore.cli.load;

/** A way in which a read can contradict the writes before it. */
public enum Fault {
  /** An acknowledged write, or one that was read before, is missing or older. */
  LOST,

  /** A row is back after an acknowledged delete. */
  REVIVED,

  /** A value that was never written to its key, or whose write failed as not applied. */
  WRONG
}
