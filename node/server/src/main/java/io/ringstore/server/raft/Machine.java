package io.ringstore.server.raft;

import com.google.protobuf.ByteString;
import java.util.List;

/**
 * The state that the log replicates. It starts at the founding state in every process; the log then
 * restores its latest snapshot and replays what follows. Called by one thread at a time.
 */
public interface Machine {
  /**
   * Applies a committed command, with the same effect and result on every voter. A command that was
   * retried may come more than once. A refusal is a result: after an exception, this voter starts
   * over.
   */
  ByteString apply(ByteString command);

  /** The whole state, including whatever recognises repeated commands. */
  ByteString snapshot();

  /** Replaces the state with one that {@link #snapshot} returned, here or on another voter. */
  void restore(ByteString snapshot);

  /**
   * The members that this state wants as voters. A leader steers by this, so that it never follows
   * an older list than it has applied. It is asked after every change of the state.
   *
   * @return empty if the state does not say; the leader then takes its list from {@link
   *     RaftLog#follow}, however old that is
   */
  List<Integer> wantedVoters();
}
