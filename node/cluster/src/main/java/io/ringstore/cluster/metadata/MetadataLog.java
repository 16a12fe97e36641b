package io.ringstore.cluster.metadata;

import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.CommandResult;
import java.util.concurrent.CompletableFuture;

/** The replicated log that puts metadata commands in one order. Thread-safe. */
public interface MetadataLog {
  /** Every log takes a command of this size. */
  int COMMAND_BYTES = 1_000_000;

  /**
   * Commits a command and gives what {@link Transition} made of it, or why it could not be logged.
   * The future completes on any thread, and never fails.
   */
  CompletableFuture<CommandResult> submit(Command command);

  /** Whether the log may still need this node's vote. A leaving node stays until it does not. */
  boolean isVoting();
}
