package io.ringstore.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The processes of a cluster. Both launchers keep a node's id in {@code node<i>/pid}. */
final class Nodes {
  private final Path cluster;

  Nodes(Path cluster) {
    this.cluster = cluster;
  }

  /** The CPU time that all nodes have used so far. */
  Duration cpu() throws IOException {
    Duration total = Duration.ZERO;
    for (long pid : pids()) {
      total =
          total.plus(
              ProcessHandle.of(pid)
                  .flatMap(process -> process.info().totalCpuDuration())
                  .orElseThrow(() -> new IOException("the node with pid " + pid + " has ended")));
    }
    return total;
  }

  /** The most memory that any one node has had resident. */
  long peakResidentMib() throws IOException {
    long peakKib = 0;
    for (long pid : pids()) {
      peakKib = Math.max(peakKib, kibOf("VmHWM", Path.of("/proc/" + pid + "/status")));
    }
    return peakKib >> 10;
  }

  /** A size from one of the kernel's files of "name: N kB" lines. */
  static long kibOf(String name, Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .filter(line -> line.startsWith(name + ":"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  private List<Long> pids() throws IOException {
    List<Long> pids = new ArrayList<>();
    for (int i = 1; Files.exists(cluster.resolve("node" + i)); i++) {
      pids.add(Long.parseLong(Files.readString(cluster.resolve("node" + i + "/pid")).strip()));
    }
    return pids;
  }
}
