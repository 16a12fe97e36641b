package io.ringstore.cluster.repair;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.ringstore.peer.v1.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * A node would not or could not do its part. Expected, so it has no stack trace: repair tries
 * later.
 */
final class Interrupted extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Verdict verdict;

  Interrupted(String node, Verdict verdict) {
    super(node + " " + explain(verdict), null, false, false);
    this.verdict = verdict;
  }

  /** The interruption behind a failed future, or null if it failed for another reason. */
  static @Nullable Interrupted behind(Throwable error) {
    return Throwables.getRootCause(error) instanceof Interrupted interrupted ? interrupted : null;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  Verdict verdict() {
    return verdict;
  }

  /** Whether trying again at once is likely to work. */
  boolean mayPass() {
    return verdict == Verdict.PURGED
        || verdict == Verdict.BEHIND
        || verdict == Verdict.STALE
        || verdict == Verdict.BUSY;
  }

  private static String explain(Verdict verdict) {
    return switch (verdict) {
      case UNSENT -> "is down";
      case LOST -> "did not answer";
      case NOT_SERVING -> "is being rebuilt, or has a failed disk";
      case FAILED -> "could not use its disk; its log has more";
      case FULL -> "has a full disk";
      case BUSY -> "is overloaded";
      default -> "was in the middle of a change; try again";
    };
  }
}
