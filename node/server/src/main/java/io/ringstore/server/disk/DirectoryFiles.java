package io.ringstore.server.disk;

import io.ringstore.cluster.member.NodeFiles;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.NodeRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Executor;

/** A data directory's small files, as protocol code saves them. */
public record DirectoryFiles(DataDirectory directory, Executor thread) implements NodeFiles {
  @Override
  public void save(ClusterState metadata) {
    try {
      directory.saveMetadata(metadata);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void save(NodeRecord record) {
    try {
      directory.save(record);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
