package io.ringstore.server.peer;

import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Identity;
import java.util.concurrent.CompletableFuture;

/** A node's own part in becoming a member. Thread-safe. */
public interface Enrolment {
  Identity identity();

  /**
   * Makes this node a member, unless it is one. Completes once it sees every other member alive.
   */
  CompletableFuture<Identity> enrol(ClusterState state);
}
