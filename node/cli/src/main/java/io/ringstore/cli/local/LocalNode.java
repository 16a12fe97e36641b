package io.ringstore.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Longs;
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

  LocalNode(Path clusterDir, int number, LocalSettings settings) {
    this.number = number;
    this.settings = settings;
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

  private Path data() {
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
    all.put("seeds", "");
    all.putAll(settings.overrides());
    all.put("name", name());
    all.put("listen", address());
    all.put("advertise", "");
    all.put("data_dir", data().toString());
    return all.entrySet().stream().map(entry -> entry.getKey() + "=" + entry.getValue()).toList();
  }

  /** A JVM argument that this node's process has, and no other. */
  String mark() {
    return "-Dringstore.local=" + pidFile();
  }

  /**
   * The node's process, if it runs. Systems reuse ids, so the process in the pid file counts only
   * if it carries the {@link #mark}.
   */
  Optional<ProcessHandle> process() throws IOException {
    if (!Files.exists(pidFile())) {
      return Optional.empty();
    }
    String pid = new String(Files.readAllBytes(pidFile()), UTF_8).strip();
    return Optional.ofNullable(Longs.tryParse(pid))
        .filter(id -> id > 0)
        .flatMap(ProcessHandle::of)
        .filter(process -> process.info().commandLine().orElse("").contains(mark()));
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
