package io.ringstore.routing.peer;

import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;

/**
 * Carries one event loop's requests to members, this node included. Used on that loop only.
 *
 * <p>A request may be delayed, reordered or lost. What comes back goes to the {@link Inbox}, on the
 * same loop, possibly before {@link #send} returns.
 */
public interface Transport {
  void send(int member, Request request);

  /** Where a transport puts what comes back. */
  interface Inbox {
    /** A reply, or one with the verdict UNSENT for a request that never left. */
    void receive(int member, Reply reply);

    /** No request that was sent to this member so far will be answered. */
    void linkBroke(int member);
  }
}
