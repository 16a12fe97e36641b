package io.ringstore.cli.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Where a background node's process id and output are kept. Both paths are absolute. */
public record ProcessFiles(Path pid, Path log) {
  private static final int LOG_TAIL_BYTES = 1 << 16;

  /** A JVM argument that this node's process has, and no other. */
  String mark() {
    return "-Dringstore.local=" + pid;
  }

  /**
   * The node's process, if it runs. Systems reuse ids, so the process in the pid file counts only
   * if it carries the {@link #mark}.
   */
  public Optional<ProcessHandle> process() throws IOException {
    String text;
    try {
      text = new String(Files.readAllBytes(pid), UTF_8).strip();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
    return Optional.ofNullable(Longs.tryParse(text))
        .filter(id -> id > 0)
        .flatMap(ProcessHandle::of)
        .filter(process -> process.info().commandLine().orElse("").contains(mark()));
  }

  /** A node's own error, else the last lines that are not part of a stack trace, from a byte on. */
  String lastWords(long from) throws IOException {
    try (InputStream in = Files.newInputStream(log)) {
      in.skipNBytes(Math.max(from, Files.size(log) - LOG_TAIL_BYTES));
      List<String> lines =
          new String(in.readAllBytes(), UTF_8)
              .lines()
              .filter(line -> !line.isBlank() && !Character.isWhitespace(line.charAt(0)))
              .toList();
      if (lines.isEmpty()) {
        return "it printed nothing";
      }
      return Lists.reverse(lines).stream()
          .filter(line -> line.startsWith("error: "))
          .findFirst()
          .map(line -> line.substring("error: ".length()))
          .orElseGet(
              () -> String.join(" / ", lines.subList(Math.max(0, lines.size() - 3), lines.size())));
    }
  }
}
