package io.ringstore.server.disk;

import io.ringstore.routing.time.Loop;
import io.ringstore.storage.Store;
import java.io.IOException;
import java.nio.file.FileStore;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has a store refuse writes while its disk is nearly full, which keeps room for compactions and the
 * metadata. If something else fills the disk to the end, RocksDB and the metadata log may have
 * stopped; once there is room, it asks for them to be opened again.
 */
public final class DiskGuard {
  private static final Logger log = LoggerFactory.getLogger(DiskGuard.class);
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long USUAL_RESERVE = 1 << 30;

  /** With less than this, writes to files may have failed. */
  private static final long EXHAUSTED_BYTES = 1 << 20;

  /** What must be free beyond the reserve before writes resume, so that they do not flutter. */
  private static final long MARGIN_BYTES = 32 << 20;

  private final FileStore disk;
  private final long reserve;
  private final Store store;
  private final Runnable reopen;
  private volatile boolean exhausted;

  /** With no {@code reserve} given, it is a twentieth of the disk, up to 1 GiB. */
  public DiskGuard(FileStore disk, Optional<Long> reserve, Store store, Runnable reopen) {
    this.disk = disk;
    this.reserve = reserve.orElseGet(() -> Math.min(ask(disk::getTotalSpace) / 20, USUAL_RESERVE));
    this.store = store;
    this.reopen = reopen;
  }

  /** Looks now, and from then on, on a thread that may wait for the disk. */
  public void start(Loop timer, Executor thread) {
    look();
    timer.schedule(POLL_NANOS, () -> thread.execute(() -> start(timer, thread)));
  }

  /** A write has failed for want of space. Any thread. */
  public void noteExhausted() {
    exhausted = true;
  }

  void look() {
    long free = ask(disk::getUsableSpace);
    if (free < EXHAUSTED_BYTES) {
      exhausted = true;
    }
    if (free < reserve && !store.isFull()) {
      log.error(
          "Only {} MiB of the disk are free, so this node takes no writes; free some space",
          free >> 20);
      store.setFull(true);
    } else if (free >= reserve + MARGIN_BYTES && (store.isFull() || exhausted)) {
      log.info("{} MiB of the disk are free, so this node takes writes again", free >> 20);
      store.setFull(false);
      if (exhausted) {
        exhausted = false;
        reopen.run();
      }
    }
  }

  private interface Space {
    long bytes() throws IOException;
  }

  /** A disk that cannot tell is taken to have room: the writes themselves will show. */
  private static long ask(Space space) {
    try {
      return space.bytes();
    } catch (IOException e) {
      return Long.MAX_VALUE;
    }
  }
}
