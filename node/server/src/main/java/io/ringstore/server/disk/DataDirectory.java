package io.ringstore.server.disk;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ringstore.model.failure.Failures;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.NodeRecord;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's data directory, locked against other processes while it is open.
 *
 * <pre>
 * format     "ringstore 1": the version of everything below
 * node       NodeRecord
 * metadata   the latest ClusterState; its presence makes the node a member
 * raft/N/    generation N of the metadata log, on voters
 * rows/      RocksDB
 * </pre>
 */
public final class DataDirectory implements AutoCloseable {
  static final String NODE = "node";
  static final String METADATA = "metadata";

  private static final String FORMAT = "ringstore 1";

  /** What a directory may hold before it has a format file. */
  private static final Set<String> HARMLESS = Set.of("lock", "format.new", "lost+found");

  private final Path root;
  private final FileChannel lock;

  private DataDirectory(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  /** Opens a directory, or sets up an empty one. Throws {@link StartException} if it is unfit. */
  public static DataDirectory open(Path path) throws IOException {
    Path root = path.toAbsolutePath();
    Files.createDirectories(root);
    Path format = root.resolve("format");
    requireUsable(root);
    DataDirectory directory = new DataDirectory(root, lock(root));
    if (!Files.exists(format)) {
      CheckedFile.replace(format, (FORMAT + "\n").getBytes(US_ASCII));
      Sync.path(Objects.requireNonNullElse(root.getParent(), root));
    }
    return directory;
  }

  /** Throws {@link StartException} if what is there is neither empty nor this release's data. */
  public static void requireUsable(Path root) throws IOException {
    Path format = root.resolve("format");
    if (Files.exists(format)) {
      String found = new String(Files.readAllBytes(format), US_ASCII).strip();
      if (!found.equals(FORMAT)) {
        throw new StartException(
            root
                + " has the format "
                + Failures.quote(found)
                + ", but this release reads '"
                + FORMAT
                + "'; run the release that wrote it, or a later one");
      }
    } else if (Files.isDirectory(root)) {
      try (Stream<Path> entries = Files.list(root)) {
        if (!entries.allMatch(entry -> HARMLESS.contains(entry.getFileName().toString()))) {
          throw new StartException(
              root
                  + " is neither empty nor a Ringstore data directory; set data_dir to one that is");
        }
      }
    }
  }

  private static FileChannel lock(Path root) throws IOException {
    FileChannel channel =
        FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    boolean locked;
    try {
      locked = channel.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      locked = false;
    }
    if (!locked) {
      channel.close();
      throw new StartException(root + " is in use by another node");
    }
    return channel;
  }

  public Path root() {
    return root;
  }

  public Path raft(int generation) {
    return root.resolve("raft").resolve(Integer.toString(generation));
  }

  /** The node's record. A new directory gets one with a new id. */
  public NodeRecord node() throws IOException {
    NodeRecord record = CheckedFile.read(root.resolve(NODE), NodeRecord.parser());
    if (record == null) {
      record = NodeRecord.newBuilder().setId(UUID.randomUUID().toString()).build();
      save(record);
    }
    return record;
  }

  /** Null until the node is a member. */
  public @Nullable ClusterState metadata() throws IOException {
    return CheckedFile.read(root.resolve(METADATA), ClusterState.parser());
  }

  public void save(NodeRecord record) throws IOException {
    CheckedFile.write(root.resolve(NODE), record);
  }

  public void saveMetadata(ClusterState metadata) throws IOException {
    CheckedFile.write(root.resolve(METADATA), metadata);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
