package io.ringstore.server.raft;

import com.google.protobuf.ByteString;

/**
 * The state that the log replicates. It starts at the founding state in every process; the log then
 * restores its latest snapshot and replays what follows. Called by one thread at a time.
 */
public interface Machine {
  /**
   * Applies a committed command, with the same effect and result on every voter. A command that was
   * retried may come more than once. A refusal is a result: an exception stops this voter.
   */
  ByteString apply(ByteString command);

  /** The whole state, including whatever recognises repeated commands. */
  ByteString snapshot();

  /** Replaces the state with one that {@link #snapshot} returned, here or on another voter. */
  void restore(ByteString snapshot);
}
