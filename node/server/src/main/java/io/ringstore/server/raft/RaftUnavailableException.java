package io.ringstore.server.raft;

/** The log did not confirm a command in time. */
public final class RaftUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean maybeApplied;

  RaftUnavailableException(String message, boolean maybeApplied) {
    super(message);
    this.maybeApplied = maybeApplied;
  }

  /** False only if no attempt can have reached a log, so that the command will never be applied. */
  public boolean maybeApplied() {
    return maybeApplied;
  }
}
