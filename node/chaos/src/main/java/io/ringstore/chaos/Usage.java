package io.ringstore.chaos;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What the nodes of a soak use over time. */
final class Usage {
  /** Each may rise by a tenth, and by its allowance, before that counts as growth. */
  enum Resource {
    RESIDENT_MIB(16),
    THREADS(2),
    FILE_HANDLES(8),
    DISK_MIB(32);

    final int allowance;

    Resource(int allowance) {
      this.allowance = allowance;
    }
  }

  /** For each resource, the most that any node used at each look. */
  private final Map<Resource, List<Long>> samples = new EnumMap<>(Resource.class);

  void sample(List<Host> hosts) throws IOException {
    for (Resource resource : Resource.values()) {
      long most = 0;
      for (Host host : hosts) {
        most = Math.max(most, measure(resource, host));
      }
      add(resource, most);
    }
  }

  void add(Resource resource, long amount) {
    samples.computeIfAbsent(resource, unused -> new ArrayList<>()).add(amount);
  }

  /** A line for each resource, with its peak in each sixth of the run. */
  List<String> report() {
    return samples.keySet().stream()
        .map(resource -> resource.name().toLowerCase(Locale.ROOT) + ": " + peaks(resource, 6))
        .toList();
  }

  /** Throws if anything peaked higher in the last third of the run than in the one before. */
  void requireLevel() {
    for (Resource resource : samples.keySet()) {
      List<Long> peaks = peaks(resource, 3);
      if (peaks.get(2) > 1.1 * peaks.get(1) + resource.allowance) {
        throw new AssertionError(resource + " did not level off; its peaks were " + peaks);
      }
    }
  }

  private List<Long> peaks(Resource resource, int parts) {
    List<Long> all = samples.getOrDefault(resource, List.of());
    List<Long> peaks = new ArrayList<>();
    for (int i = 0; i < parts; i++) {
      List<Long> part = all.subList(i * all.size() / parts, (i + 1) * all.size() / parts);
      peaks.add(part.stream().reduce(0L, Math::max));
    }
    return peaks;
  }

  private static long measure(Resource resource, Host host) throws IOException {
    Path process = Path.of("/proc", Long.toString(host.pid()));
    return switch (resource) {
      case RESIDENT_MIB -> residentKib(process) >> 10;
      case THREADS -> count(process.resolve("task"));
      case FILE_HANDLES -> count(process.resolve("fd"));
      case DISK_MIB -> host.hardware.usedBytes() >> 20;
    };
  }

  private static long residentKib(Path process) throws IOException {
    return Files.readAllLines(process.resolve("status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  private static long count(Path dir) throws IOException {
    try (Stream<Path> entries = Files.list(dir)) {
      return entries.count();
    }
  }
}
