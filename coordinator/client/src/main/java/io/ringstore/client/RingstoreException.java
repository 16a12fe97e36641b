package io.ringstore.client;

import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;

/** A request failed, after any retries that were safe. */
public final class RingstoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Failure failure;
  private final long stampMicros;
  private final String requestId;

  public RingstoreException(Failure failure) {
    this(failure, 0, "");
  }

  RingstoreException(Failure failure, long stampMicros, String requestId) {
    super(failure.getMessage());
    this.failure = failure;
    this.stampMicros = stampMicros;
    this.requestId = requestId;
  }

  public Failure failure() {
    return failure;
  }

  /** The stable cause. */
  public Reason reason() {
    return failure.getReason();
  }

  /** {@code NOT_APPLIED} only if no attempt changed anything, or ever will. */
  public Outcome outcome() {
    return failure.getOutcome();
  }

  /**
   * The stamp of a failed write, or 0 if it had none. Sending the write again with this stamp, its
   * {@link #requestId} and {@code retry} set is safe whatever the outcome.
   */
  public long stampMicros() {
    return stampMicros;
  }

  /**
   * The id of a failed write, or "" if it needed none. In a linearizable table, the same write with
   * this id takes effect once, whatever the outcome was, if it is sent within {@code purge_delay}.
   */
  public String requestId() {
    return requestId;
  }
}
