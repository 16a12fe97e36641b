package io.ringstore.model.failure;

import com.google.errorprone.annotations.FormatMethod;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Reason;
import java.util.Locale;

/**
 * Carries a request's failure out of the code that found it. Expected, so it has no stack trace.
 */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Failure failure;

  public Refusal(Failure failure) {
    super(failure.getMessage(), null, false, false);
    this.failure = failure;
  }

  /** A refusal of a request that changed nothing. */
  @FormatMethod
  public Refusal(Reason reason, String format, Object... arguments) {
    this(Failures.notApplied(reason, String.format(Locale.ROOT, format, arguments)));
  }

  public Failure failure() {
    return failure;
  }

  /** The same refusal, saying where in the request it arose. */
  public Refusal at(String place) {
    return new Refusal(failure.toBuilder().setMessage(place + ": " + failure.getMessage()).build());
  }
}
