package io.ringstore.routing.peer;

import io.ringstore.model.metadata.Metadata;

/** What a node currently believes about its cluster. Thread-safe, and never blocks. */
public interface ClusterView {
  /** This node's member number. */
  int self();

  Metadata metadata();

  /**
   * Whether a member seems able to serve. It is a guess that saves time; safety never rests on it.
   */
  boolean isAlive(int member);

  /** Starts to fetch the metadata of a member that has a later epoch. */
  void catchUp(int member);

  /** Has a member whose link broke checked now, rather than at the next heartbeat. */
  void suspect(int member);
}
