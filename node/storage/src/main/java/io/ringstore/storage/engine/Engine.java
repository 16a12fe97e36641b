package io.ringstore.storage.engine;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An ordered map of bytes on stable storage. Thread-safe. Every method but {@link #getCached} may
 * wait for the disk, and any may throw {@link StorageException}.
 */
public interface Engine extends AutoCloseable {
  /** What {@link #getCached} returns when the disk may be needed. Compare it by identity. */
  @SuppressWarnings("MutablePublicArray") // Empty, so immutable.
  byte[] NOT_CACHED = new byte[0];

  byte @Nullable [] get(byte[] key);

  /** Like {@link #get}, but never waits for the disk. */
  byte @Nullable [] getCached(byte[] key);

  /** The contents as of now. */
  View view();

  /**
   * Applies all of a batch or none. It is synced before this returns, and before any read sees it.
   */
  void commit(Batch batch);

  /** Returns the space of deleted and overwritten entries in a span to the file system. */
  void reclaim(byte[] from, byte[] to);

  /** Rereads every file, and throws if one is damaged. */
  void verify();

  /** The measures that this engine keeps. */
  default Map<Measure, Long> measure() {
    return Map.of();
  }

  /** The caller makes sure that nothing is using the engine. */
  @Override
  void close();

  /** A snapshot, for one thread. Close its cursors before it. */
  interface View extends AutoCloseable {
    /** Walks the keys from {@code from}, inclusive, up to {@code to}. */
    Cursor cursor(byte[] from, byte[] to, boolean reverse);

    @Override
    void close();
  }

  /** Starts before its first entry. */
  interface Cursor extends AutoCloseable {
    /**
     * Moves to the next entry, and says whether there is one. An error never looks like the end.
     */
    boolean advance();

    byte[] key();

    byte[] value();

    @Override
    void close();
  }
}
