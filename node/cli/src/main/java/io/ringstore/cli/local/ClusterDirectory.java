package io.ringstore.cli.local;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.Credentials;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.Member;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The directory of a local cluster, locked against other commands until it is closed. The user may
 * keep other files in it.
 *
 * <pre>
 * ringstore-local.properties   the remembered settings; without it there is no cluster
 * ringstore-local.lock
 * tls/                         see {@link LocalTls}
 * node1/ ...                   see {@link LocalNode}
 * </pre>
 */
final class ClusterDirectory implements AutoCloseable {
  private static final String SETTINGS = "ringstore-local.properties";
  private static final String LOCK = "ringstore-local.lock";
  private static final String MADE_DIRECTORY = "made-directory";

  private final Path path;
  private final FileChannel lock;
  private boolean madeDirectory;
  private @Nullable LocalSettings settings;

  private ClusterDirectory(Path path, FileChannel lock, boolean madeDirectory) {
    this.path = path;
    this.lock = lock;
    this.madeDirectory = madeDirectory;
  }

  static boolean holdsCluster(Path dir) {
    return Files.exists(dir.resolve(SETTINGS));
  }

  /** Makes the directory if need be, and waits for any other command that works on it. */
  static ClusterDirectory lock(Path dir) throws IOException {
    boolean missing = !Files.exists(dir);
    if (missing) {
      Files.createDirectories(dir);
    } else if (!Files.isDirectory(dir)) {
      throw new UsageException(dir + " is not a directory; choose another with --dir");
    }
    Path path = dir.toRealPath();
    FileChannel lock = FileChannel.open(path.resolve(LOCK), CREATE, WRITE);
    try {
      lock.lock();
      ClusterDirectory directory = new ClusterDirectory(path, lock, missing);
      directory.load();
      return directory;
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private void load() throws IOException {
    if (!holdsCluster(path)) {
      return;
    }
    Properties properties = new Properties();
    try (Reader reader = Files.newBufferedReader(path.resolve(SETTINGS))) {
      properties.load(reader);
      settings = LocalSettings.of(properties);
    } catch (IllegalArgumentException | UsageException e) {
      throw new CommandException(
          path.resolve(SETTINGS) + " is damaged; it needs numbers for nodes, racks and base-port",
          e);
    }
    madeDirectory = Boolean.parseBoolean(properties.getProperty(MADE_DIRECTORY));
  }

  Path path() {
    return path;
  }

  @Nullable LocalSettings settings() {
    return settings;
  }

  boolean isSecure() {
    return settings != null && settings.secure();
  }

  LocalTls tls() {
    return new LocalTls(path);
  }

  /** The cluster's own, whatever the command was given. */
  Credentials credentials() throws IOException {
    return isSecure() ? tls().credentials() : Credentials.NONE;
  }

  /** Every node that has been made, also those that have left the cluster. */
  List<LocalNode> nodes() {
    return settings == null ? List.of() : nodes(settings);
  }

  List<LocalNode> nodes(LocalSettings planned) {
    return IntStream.rangeClosed(1, planned.lastNumber())
        .mapToObj(number -> new LocalNode(path, number, planned))
        .toList();
  }

  /** The newest metadata that any node has stored; none if no cluster has been founded. */
  Optional<Cluster> storedCluster() throws IOException {
    List<Cluster> stored = new ArrayList<>();
    for (LocalNode node : nodes()) {
      node.storedCluster().ifPresent(stored::add);
    }
    return stored.stream().max(Comparator.comparingLong(Cluster::getEpoch));
  }

  /**
   * Those of the nodes that belong to the cluster, or are to found it. Other commands remove
   * members, so only the metadata can tell.
   */
  List<LocalNode> members(List<LocalNode> nodes) throws IOException {
    Cluster cluster = storedCluster().orElse(null);
    if (cluster == null) {
      return nodes;
    }
    List<String> names =
        cluster.getMembersList().stream()
            .filter(member -> !member.getFenced())
            .map(Member::getName)
            .toList();
    return nodes.stream().filter(node -> names.contains(node.name())).toList();
  }

  void remember(LocalSettings next) throws IOException {
    Properties properties = next.toProperties();
    properties.setProperty(MADE_DIRECTORY, Boolean.toString(madeDirectory));
    Path draft = path.resolve(SETTINGS + ".new");
    try (Writer writer = Files.newBufferedWriter(draft)) {
      properties.store(writer, "Written by `ringstore local`.");
    }
    Files.move(draft, path.resolve(SETTINGS), ATOMIC_MOVE);
    settings = next;
  }

  /** Removes the files of the cluster, whose nodes must have stopped. */
  void forget() throws IOException {
    for (LocalNode node : nodes()) {
      node.deleteFiles();
    }
    if (isSecure()) {
      tls().delete();
    }
    Files.deleteIfExists(path.resolve(SETTINGS));
    settings = null;
  }

  /** Unlocks the directory. If no cluster is left in it, no trace is either. */
  @Override
  public void close() throws IOException {
    try (lock) {
      if (settings == null) {
        Files.deleteIfExists(path.resolve(LOCK));
        if (madeDirectory) {
          deleteIfEmpty(path);
        }
      }
    }
  }

  static void deleteIfEmpty(Path dir) throws IOException {
    try {
      Files.deleteIfExists(dir);
    } catch (DirectoryNotEmptyException e) {
      // What is left in it is the user's.
    }
  }
}
