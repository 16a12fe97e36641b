package io.ringstore.routing.peer;

import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;

/** Builds the replies that carry nothing but a verdict, and puts verdicts in words. */
public final class Replies {
  private Replies() {}

  public static Reply of(long id, Verdict verdict) {
    return Reply.newBuilder().setId(id).setVerdict(verdict).build();
  }

  public static Reply.Builder done(Request request) {
    return Reply.newBuilder().setId(request.getId()).setVerdict(Verdict.DONE);
  }

  /** Why a node did not do its part, such as "node2 has a full disk". */
  public static String describe(String node, Verdict verdict) {
    return node + " " + explain(verdict);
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
