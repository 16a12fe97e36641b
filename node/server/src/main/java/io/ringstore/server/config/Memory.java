package io.ringstore.server.config;

import java.util.List;

/**
 * Shares the {@code memory} setting out. The heap and the memtables need little more on a larger
 * machine, so most of any increase goes to the caches.
 */
public record Memory(long bytes) {
  /** Room for a few copies of the largest row beside a full budget of requests. */
  private static final long LEAST_HEAP = 512 << 20;

  private static final long MOST_HEAP = 8L << 30;
  private static final long USUAL = 1 << 30;
  private static final long MOST_MEMTABLES = 1 << 30;

  public long heap() {
    return Math.min(LEAST_HEAP + Math.max(0, bytes - USUAL) / 8, MOST_HEAP);
  }

  public long memtables() {
    return Math.min((bytes - heap()) / 4, MOST_MEMTABLES);
  }

  /** The larger share, since the kernel's page cache stands behind the block cache. */
  public long rowCache() {
    return caches() * 2 / 3;
  }

  public long blockCache() {
    return caches() - rowCache();
  }

  /** The row cache lies in direct buffers, and so does what is crossing the network. */
  public List<String> jvmFlags() {
    return List.of(
        "-Xmx" + heap(),
        "-Xmn" + heap() * 3 / 16,
        "-XX:MaxDirectMemorySize=" + (rowCache() + heap()));
  }

  private long caches() {
    return bytes - heap() - memtables();
  }
}
