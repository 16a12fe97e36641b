package io.ringstore.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Runs the system's own tools. */
final class Programs {
  private Programs() {}

  /** Runs {@code words}, split at spaces, in which each {@code %s} is the next argument. */
  static void run(String words, Object... arguments) throws IOException, InterruptedException {
    var next = Stream.of(arguments).map(Object::toString).iterator();
    List<String> command =
        Splitter.on(' ')
            .splitToStream(words)
            .map(word -> word.contains("%s") ? word.replace("%s", next.next()) : word)
            .toList();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " failed: " + output.strip());
    }
  }
}
