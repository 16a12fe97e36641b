package io.ringstore.routing.quorum;

import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Reason;
import java.util.List;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Why a round did not meet its level.
 *
 * @param mayPass whether another round, once the metadata or the marks have spread, may succeed
 */
public record Miss(Failure failure, boolean mayPass) {
  private static final Logger log = LoggerFactory.getLogger(Miss.class);

  /** A linearizable read must take part in a round. No client sees it. */
  public static final Miss UNSETTLED = refused(Reason.INTERNAL, "a round is under way");

  static final Miss TOUCHES_TOO_MUCH =
      refused(
          Reason.LIMIT_EXCEEDED,
          String.format(
              Locale.ROOT,
              "the rows that the write tests or names hold more than %,d bytes, or it covers more than %,d unpurged range deletes; split it",
              Limits.ROW_BYTES,
              Limits.REPLACED_RANGE_DELETES));

  /** The verdicts of replicas that did not do the work, from the most telling to the least. */
  private static final List<Verdict> CAUSES =
      List.of(
          Verdict.PREEMPTED,
          Verdict.STALE,
          Verdict.BEHIND,
          Verdict.PURGED,
          Verdict.TOO_LARGE,
          Verdict.SEALED,
          Verdict.BUSY,
          Verdict.FULL,
          Verdict.NOT_SERVING,
          Verdict.FAILED);

  /** The more telling of two verdicts. */
  static Verdict graver(Verdict a, Verdict b) {
    return CAUSES.stream().filter(cause -> cause == a || cause == b).findFirst().orElse(b);
  }

  /** A {@link Refusal}'s failure. Anything else is a fault of this node, and is logged. */
  public static Miss of(RuntimeException thrown) {
    if (thrown instanceof Refusal refusal) {
      return new Miss(refusal.failure(), false);
    }
    log.error("A request failed unexpectedly", thrown);
    return refused(Reason.INTERNAL, "internal error; the node's log has more");
  }

  static Miss timeout(String shortfall) {
    return new Miss(Failures.notApplied(Reason.TIMEOUT, "timed out: " + shortfall), false);
  }

  static Miss of(Verdict cause, String shortfall) {
    return switch (cause) {
      case STALE, BEHIND, PURGED ->
          new Miss(
              Failures.notApplied(
                  Reason.NOT_ENOUGH_REPLICAS, shortfall + "; a change is still spreading"),
              true);
      case PREEMPTED ->
          new Miss(
              Failures.notApplied(
                  Reason.TIMEOUT,
                  "timed out: other nodes kept taking requests for the same partition"),
              true);
      case TOO_LARGE ->
          refused(
              Reason.LIMIT_EXCEEDED,
              String.format(
                  Locale.ROOT,
                  "the write would take a row past %,d bytes, rewrite several rows of nearly that size, or cover more than %,d unpurged range deletes; split it",
                  Limits.ROW_BYTES,
                  Limits.REPLACED_RANGE_DELETES));
      case SEALED ->
          refused(
              Reason.STAMP_OUT_OF_RANGE,
              "the stamp is older than purge_delay, so it can no longer be applied");
      case BUSY -> refused(Reason.OVERLOADED, "overloaded: " + shortfall);
      case NOT_SERVING ->
          refused(
              Reason.NOT_ENOUGH_REPLICAS,
              shortfall + "; a replica is being rebuilt, or has a failed disk");
      case FULL -> refused(Reason.NOT_ENOUGH_REPLICAS, shortfall + "; a replica's disk is full");
      case FAILED -> refused(Reason.NOT_ENOUGH_REPLICAS, shortfall + "; a replica's disk failed");
      default ->
          refused(Reason.NOT_ENOUGH_REPLICAS, shortfall + "; a replica is not alive any more");
    };
  }

  private static Miss refused(Reason reason, String message) {
    return new Miss(Failures.notApplied(reason, message), false);
  }

  Miss maybeApplied() {
    return new Miss(Failures.unknown(failure), mayPass);
  }
}
