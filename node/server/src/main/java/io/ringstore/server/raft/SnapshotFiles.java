package io.ringstore.server.raft;

import com.google.protobuf.ByteString;
import io.ringstore.server.disk.Sync;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.ratis.io.MD5Hash;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.AtomicFileOutputStream;
import org.apache.ratis.util.FileUtils;
import org.apache.ratis.util.MD5FileUtil;

/**
 * Snapshots on disk, each one file with a checksum file beside it. A snapshot replaces part of the
 * log, so it is made durable before Ratis drops that part.
 */
final class SnapshotFiles extends SimpleStateMachineStorage {
  private Path receivingDir = Path.of("");

  @Override
  public void init(RaftStorage storage) throws IOException {
    receivingDir = storage.getStorageDir().getTmpDir().toPath();
    FileUtils.deleteFully(receivingDir);
    undoInterruptedInstall(storage.getStorageDir().getStateMachineDir().toPath());
    super.init(storage);
  }

  void write(TermIndex applied, ByteString state) throws IOException {
    File file = getSnapshotFile(applied.getTerm(), applied.getIndex());
    // The checksum goes first, so that no snapshot is ever without one.
    MD5Hash checksum = MD5Hash.newInstance(MD5FileUtil.newMD5().digest(state.toByteArray()));
    MD5FileUtil.saveMD5File(file, checksum);
    try (OutputStream out = new AtomicFileOutputStream(file)) {
      state.writeTo(out);
    }
    Sync.path(file.getParentFile().toPath());
    updateLatestSnapshot(
        new SingleFileSnapshotInfo(new FileInfo(file.toPath(), checksum), applied));
  }

  static ByteString read(SingleFileSnapshotInfo snapshot) throws IOException {
    File file = snapshot.getFile().getPath().toFile();
    MD5FileUtil.verifySavedMD5(file, MD5FileUtil.computeMd5ForFile(file));
    return ByteString.copyFrom(Files.readAllBytes(file.toPath()));
  }

  /** Syncs what the leader has sent, which Ratis itself does not do. */
  void syncReceived() throws IOException {
    try (Stream<Path> paths = Files.walk(receivingDir)) {
      for (Path path : paths.toList()) {
        Sync.path(path);
      }
    }
  }

  /**
   * Ratis installs a snapshot by moving the directory aside and another into its place. A crash
   * between the two leaves none; the log is still untouched then, and fits the old one.
   */
  private static void undoInterruptedInstall(Path dir) throws IOException {
    try (DirectoryStream<Path> movedAside =
        Files.newDirectoryStream(dir.resolveSibling(""), dir.getFileName() + ".tmp*")) {
      for (Path old : movedAside) {
        if (Files.exists(dir)) {
          FileUtils.deleteFully(old);
        } else {
          Files.move(old, dir);
        }
      }
    }
    Files.createDirectories(dir);
  }
}
