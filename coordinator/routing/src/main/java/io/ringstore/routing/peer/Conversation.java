package io.ringstore.routing.peer;

import io.ringstore.peer.v1.Reply;

/** Requests that share an id, and wait for their replies. Called on its messenger's loop only. */
public interface Conversation {
  /** A reply may come twice, and a broken link is a LOST reply even from a member never asked. */
  void onReply(int member, Reply reply);

  /** Called every few milliseconds while it is open, which spares a timer for each request. */
  void onTick(long nowNanos);
}
