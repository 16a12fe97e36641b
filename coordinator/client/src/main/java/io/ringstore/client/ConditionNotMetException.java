package io.ringstore.client;

import io.ringstore.v1.MutateResponse;

/**
 * A condition of a {@link Mutation#execute} did not hold, so nothing has changed. It is an answer
 * and no {@link RingstoreException}: a handler that retries failures does not catch it.
 */
public final class ConditionNotMetException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final MutateResponse response;

  ConditionNotMetException(MutateResponse response) {
    super(
        "the write was not applied: its condition at index %d does not hold"
            .formatted(response.getUnmet().getCondition()));
    this.response = response;
  }

  /** The answer, with the current rows. */
  public WriteResult result() {
    return new WriteResult(response);
  }
}
