package io.ringstore.chaos;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** A node's clock and disk. The disk is a small file system, and {@code faults.c} does the rest. */
final class Hardware {
  private static final int CLOCK_OFFSET_NANOS = 0;
  private static final int SYNC_DELAY_MICROS = 1;
  private static final int SYNCS_FAIL = 2;
  private static final int SYNCED_LOG = 3;
  private static final int SYNCED_BYTES_BITS = 40;

  private final Path disk;
  private final Path sharedFile;
  private final LongBuffer shared;

  Hardware(Path dir) throws IOException, InterruptedException {
    disk = Files.createDirectory(dir.resolve("disk"));
    Programs.run("mount -t tmpfs -o size=768m disk %s", disk);
    sharedFile = dir.resolve("faults");
    try (FileChannel file = FileChannel.open(sharedFile, CREATE_NEW, READ, WRITE)) {
      shared =
          file.map(FileChannel.MapMode.READ_WRITE, 0, (SYNCED_LOG + 1L) * Long.BYTES)
              .order(ByteOrder.nativeOrder())
              .asLongBuffer();
    }
  }

  /** What puts a process on this hardware. */
  Map<String, String> environment() {
    return Map.of(
        "LD_PRELOAD",
        Options.ROOT.resolve("node/chaos/target/faults.so").toString(),
        "FAULTS_FILE",
        sharedFile.toString());
  }

  Path dataDir() {
    return disk.resolve("data");
  }

  long usedBytes() throws IOException {
    var store = Files.getFileStore(disk);
    return store.getTotalSpace() - store.getUnallocatedSpace();
  }

  Undo skewClock(Duration offset) {
    return set(CLOCK_OFFSET_NANOS, offset.toNanos());
  }

  Undo slowSyncs(Duration delay) {
    return set(SYNC_DELAY_MICROS, delay.toNanos() / 1000);
  }

  Undo failSyncs() {
    return set(SYNCS_FAIL, 1);
  }

  /** Fills the disk to its last byte. */
  Undo fillDisk() throws IOException {
    Path filler = disk.resolve("filler");
    byte[] block = new byte[1 << 20];
    try (OutputStream out = Files.newOutputStream(filler)) {
      while (true) {
        out.write(block);
      }
    } catch (IOException e) {
      if (Files.getFileStore(disk).getUsableSpace() > 64L * block.length) {
        throw e;
      }
    }
    return () -> Files.deleteIfExists(filler);
  }

  /**
   * Takes from the write-ahead log all that was not synced, which a killed process leaves in the
   * page cache and a power cut would not. The node must be dead.
   */
  void loseUnsyncedLog() throws IOException {
    Path rows = dataDir().resolve("rows");
    if (!Files.isDirectory(rows)) {
      return;
    }
    long synced = shared.get(SYNCED_LOG);
    try (DirectoryStream<Path> logs = Files.newDirectoryStream(rows, "[0-9]*.log")) {
      for (Path log : logs) {
        long inode = (Long) Files.getAttribute(log, "unix:ino");
        long bytes = synced ^ (inode << SYNCED_BYTES_BITS);
        if (bytes >>> SYNCED_BYTES_BITS == 0) {
          try (FileChannel file = FileChannel.open(log, WRITE)) {
            file.truncate(bytes);
          }
        }
      }
    }
  }

  private Undo set(int field, long value) {
    shared.put(field, value);
    return () -> shared.put(field, 0);
  }
}
