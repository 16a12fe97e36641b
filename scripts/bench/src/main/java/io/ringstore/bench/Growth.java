package io.ringstore.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/** Adds a fourth node with the store's own launcher. */
interface Growth {
  /**
   * What a join took.
   *
   * @param toNormal from the launch until the node is a normal member
   * @param copy the part of that in which data moved, as the store's log has it
   * @param bytes what the new node received
   */
  record Timing(Duration toNormal, Duration copy, long bytes) {
    Figures figures() {
      double mib = bytes / (double) (1 << 20);
      return Figures.of(toNormal)
          .with("copy_ms", copy.toMillis())
          .with("copy_mib", Math.round(mib))
          .with("copy_mib_per_s", Math.round(mib * 1e9 / copy.toNanos()));
    }
  }

  Timing join() throws IOException, InterruptedException;

  /** Lets the nodes finish the work that filling them has left. */
  void rest() throws IOException, InterruptedException;

  /**
   * The first word, which is the time, of the first line that holds the text in any of the logs. A
   * node may write it a moment after others have seen what it tells of.
   */
  static String timeOf(String text, Path... logs) throws IOException, InterruptedException {
    for (int attempt = 0; attempt < 100; attempt++) {
      for (Path log : logs) {
        for (String line : Files.readAllLines(log)) {
          if (line.contains(text)) {
            return line.substring(0, line.indexOf(' '));
          }
        }
      }
      Thread.sleep(100);
    }
    throw new IOException("no line has '" + text + "' in " + Arrays.toString(logs));
  }
}
