package io.ringstore.routing.peer;

import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Verdict;
import java.util.concurrent.CompletableFuture;

/** A conversation of one request. */
final class SingleCall implements Conversation {
  private final Messenger messenger;
  private final int member;
  private final long deadlineNanos;
  private final long id;
  private final CompletableFuture<Reply> reply = new CompletableFuture<>();

  SingleCall(Messenger messenger, int member, long deadlineNanos) {
    this.messenger = messenger;
    this.member = member;
    this.deadlineNanos = deadlineNanos;
    this.id = messenger.open(this);
  }

  long id() {
    return id;
  }

  CompletableFuture<Reply> reply() {
    return reply;
  }

  @Override
  public void onReply(int from, Reply answer) {
    if (from == member) {
      messenger.close(id);
      reply.complete(answer);
    }
  }

  @Override
  public void onTick(long nowNanos) {
    if (nowNanos - deadlineNanos >= 0) {
      onReply(member, Replies.of(id, Verdict.LOST));
    }
  }
}
