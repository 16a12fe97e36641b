package io.ringstore.client;

import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;

/** A request failed, after any retries that were safe. */
public final class RingstoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Failure failure;
  private final long stampMicros;

  public RingstoreException(Failure failure) {
    this(failure, 0);
  }

  RingstoreException(Failure failure, long stampMicros) {
    super(failure.getMessage());
    this.failure = failure;
    this.stampMicros = stampMicros;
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
   * The stamp of a failed write, or 0 if it had none. Sending the write again with this stamp and
   * {@code retry} set is safe whatever the outcome.
   */
  public long stampMicros() {
    return stampMicros;
  }
}
