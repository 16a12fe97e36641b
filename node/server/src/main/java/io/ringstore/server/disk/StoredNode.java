package io.ringstore.server.disk;

import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.NodeRecord;
import io.ringstore.v1.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a data directory says of its node. It is read without the lock, so the node may be running.
 *
 * @param id empty until a node has opened the directory
 * @param cluster as the node last knew it; null until it is a member
 */
public record StoredNode(String id, @Nullable Cluster cluster) {
  /** Throws {@link StartException} if a file is damaged. */
  public static StoredNode read(Path dataDir) throws IOException {
    NodeRecord record = CheckedFile.read(dataDir.resolve(DataDirectory.NODE), NodeRecord.parser());
    ClusterState state =
        CheckedFile.read(dataDir.resolve(DataDirectory.METADATA), ClusterState.parser());
    return new StoredNode(
        record == null ? "" : record.getId(), state == null ? null : state.getCluster());
  }
}
