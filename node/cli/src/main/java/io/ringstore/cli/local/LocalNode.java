package io.ringstore.cli.local;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.ringstore.cli.process.NodeProcess;
import io.ringstore.cli.process.ProcessFiles;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.disk.StartException;
import io.ringstore.server.disk.StoredNode;
import io.ringstore.v1.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One node of a local cluster, with {@code pid}, {@code log} and {@code data/} in its directory.
 */
final class LocalNode {
  private final int number;
  private final LocalSettings settings;
  private final Path dir;
  private final LocalTls tls;

  LocalNode(Path clusterDir, int number, LocalSettings settings) {
    this.number = number;
    this.settings = settings;
    this.tls = new LocalTls(clusterDir);
    this.dir = clusterDir.resolve("node" + number);
  }

  String name() {
    return "node" + number;
  }

  int port() {
    return settings.basePort() + number - 1;
  }

  String address() {
    return Ports.HOST + ":" + port();
  }

  Path dir() {
    return dir;
  }

  Path log() {
    return dir.resolve("log");
  }

  Path pidFile() {
    return dir.resolve("pid");
  }

  Path data() {
    return dir.resolve("data");
  }

  boolean hasData() {
    return Files.exists(data());
  }

  boolean hasFiles() {
    return Stream.of(data(), log(), pidFile()).anyMatch(path -> Files.exists(path, NOFOLLOW_LINKS));
  }

  /** The node's settings, each as "key=value". They beat those of the inherited environment. */
  List<String> overrides() {
    Map<String, String> all = new TreeMap<>();
    all.put("rack", "rack" + ((number - 1) % settings.racks() + 1));
    // Inherited from the environment, these would lead the node to another cluster.
    all.put("seeds", "");
    all.put("join", "");
    all.putAll(settings.overridesOf(number));
    if (settings.secure()) {
      all.putAll(tls.nodeSettings());
    }
    all.put("name", name());
    all.put("listen", address());
    all.put("advertise", "");
    all.put("data_dir", data().toString());
    return all.entrySet().stream().map(entry -> entry.getKey() + "=" + entry.getValue()).toList();
  }

  NodeConfig config(Map<String, String> environment) {
    return NodeConfig.load(null, environment, overrides());
  }

  /** Starts its process, with {@code more} settings for this start alone. */
  NodeProcess start(Map<String, String> environment, String... more) throws IOException {
    return NodeProcess.start(
        name(),
        files(),
        null,
        Stream.concat(overrides().stream(), Stream.of(more)).toList(),
        environment);
  }

  /** The node's process, if it runs. */
  Optional<ProcessHandle> process() throws IOException {
    return files().process();
  }

  /**
   * The cluster as this node last knew it. A node whose files are damaged says so when it starts.
   */
  Optional<Cluster> storedCluster() throws IOException {
    try {
      return Optional.ofNullable(StoredNode.read(data()).cluster());
    } catch (StartException e) {
      return Optional.empty();
    }
  }

  private ProcessFiles files() {
    return new ProcessFiles(pidFile(), log());
  }

  void deleteData() throws IOException {
    if (Files.exists(data(), NOFOLLOW_LINKS)) {
      MoreFiles.deleteRecursively(data(), RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** Removes what the node made, follows no link inside it, and leaves anything else. */
  void deleteFiles() throws IOException {
    deleteData();
    Files.deleteIfExists(pidFile());
    Files.deleteIfExists(log());
    if (Files.isDirectory(dir, NOFOLLOW_LINKS)) {
      ClusterDirectory.deleteIfEmpty(dir);
    }
  }
}
