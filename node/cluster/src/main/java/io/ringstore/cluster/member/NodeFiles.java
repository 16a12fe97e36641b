package io.ringstore.cluster.member;

import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.NodeRecord;
import java.util.concurrent.Executor;

/** The small files in which a node keeps what it must know before its store opens. */
public interface NodeFiles {
  /** The one thread on which to call the methods below, which wait for the disk. */
  Executor thread();

  /** Replaces the stored metadata, atomically and durably. */
  void save(ClusterState metadata);

  /** Replaces the node's record, atomically and durably. */
  void save(NodeRecord record);
}
