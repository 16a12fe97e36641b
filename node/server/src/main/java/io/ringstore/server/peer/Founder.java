package io.ringstore.server.peer;

import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Identity;
import java.util.concurrent.CompletableFuture;

/** A node's own part in founding a cluster. Thread-safe. */
public interface Founder {
  Identity identity();

  /** Makes this node a member, unless it is one. Completes once it sees every founder alive. */
  CompletableFuture<Identity> found(ClusterState founding);
}
