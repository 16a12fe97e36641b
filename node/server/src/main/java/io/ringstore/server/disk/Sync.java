package io.ringstore.server.disk;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Puts a file's bytes, or a directory's names, on stable storage. */
public final class Sync {
  private Sync() {}

  public static void path(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
