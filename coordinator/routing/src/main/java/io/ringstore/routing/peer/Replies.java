package io.ringstore.routing.peer;

import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;

/** Builds the replies that carry nothing but a verdict. */
public final class Replies {
  private Replies() {}

  public static Reply of(long id, Verdict verdict) {
    return Reply.newBuilder().setId(id).setVerdict(verdict).build();
  }

  public static Reply.Builder done(Request request) {
    return Reply.newBuilder().setId(request.getId()).setVerdict(Verdict.DONE);
  }
}
