package io.ringstore.model.failure;

import com.google.rpc.Code;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;

/** Builds failures, giving each reason its one gRPC status code. */
public final class Failures {
  private static final int QUOTED_CHARS = 80;

  private Failures() {}

  public static Failure notApplied(Reason reason, String message) {
    return Failure.newBuilder()
        .setCode(codeOf(reason).getNumber())
        .setReason(reason)
        .setMessage(message)
        .setOutcome(Outcome.NOT_APPLIED)
        .build();
  }

  public static Failure unknown(Reason reason, String message) {
    return unknown(notApplied(reason, message));
  }

  /** The same failure, for a write that may have been applied all the same. */
  public static Failure unknown(Failure failure) {
    return failure.toBuilder().setOutcome(Outcome.OUTCOME_UNKNOWN).build();
  }

  /** A caller's text as part of a message: quoted, short, and free of control characters. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("'");
    text.codePoints()
        .limit(QUOTED_CHARS)
        .forEach(c -> quoted.appendCodePoint(Character.isISOControl(c) ? '?' : c));
    return quoted.append(quoted.length() - 1 < text.length() ? "...'" : "'").toString();
  }

  private static Code codeOf(Reason reason) {
    return switch (reason) {
      case INVALID_REQUEST,
          INVALID_VALUE,
          INVALID_KEY,
          UNKNOWN_COLUMN,
          INVALID_PAGE_TOKEN,
          REQUEST_ID_REUSED,
          LIMIT_EXCEEDED ->
          Code.INVALID_ARGUMENT;
      case UNKNOWN_KEYSPACE, UNKNOWN_TABLE, UNKNOWN_NODE, UNKNOWN_ROLE, UNKNOWN_TOKEN_NAME ->
          Code.NOT_FOUND;
      case UNAUTHENTICATED -> Code.UNAUTHENTICATED;
      case PERMISSION_DENIED -> Code.PERMISSION_DENIED;
      case ALREADY_EXISTS -> Code.ALREADY_EXISTS;
      case NOT_INITIALIZED, CONFLICT, STAMP_OUT_OF_RANGE, NOT_LINEARIZABLE ->
          Code.FAILED_PRECONDITION;
      case OVERFLOW -> Code.OUT_OF_RANGE;
      case NOT_ENOUGH_REPLICAS, CLOCK_SKEW, METADATA_UNAVAILABLE, NODE_UNAVAILABLE ->
          Code.UNAVAILABLE;
      case OVERLOADED -> Code.RESOURCE_EXHAUSTED;
      case TIMEOUT -> Code.DEADLINE_EXCEEDED;
      case INTERNAL, REASON_UNSPECIFIED, UNRECOGNIZED -> Code.INTERNAL;
    };
  }
}
