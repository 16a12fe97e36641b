package io.ringstore.cluster.repair;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Replies;
import org.jspecify.annotations.Nullable;

/**
 * A node would not or could not do its part. Expected, so it has no stack trace: repair tries
 * later.
 */
final class Interrupted extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Verdict verdict;

  Interrupted(String node, Verdict verdict) {
    super(Replies.describe(node, verdict), null, false, false);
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
}
