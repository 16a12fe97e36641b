package io.ringstore.cluster.sim;

import io.ringstore.storage.engine.Batch;
import io.ringstore.storage.engine.Engine;
import io.ringstore.storage.engine.StorageException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A disk in memory. What has not been synced is lost in a crash, which can come inside a commit.
 */
final class MemoryEngine implements Engine {
  /** The cause of the failure that a commit ends with when its process dies. */
  static final class Crash extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Timeline timeline;

  // Never changed once published, so that a view and the synced state can share them.
  private TreeMap<byte[], byte[]> visible = new TreeMap<>(Arrays::compareUnsigned);
  private TreeMap<byte[], byte[]> synced = visible;

  /** Kills the process during its next commit. */
  Runnable crashInCommit;

  /** A planted fault: commits return before their sync, which comes with a later one. */
  boolean syncsLate;

  long entriesRead;

  MemoryEngine(Timeline timeline) {
    this.timeline = timeline;
  }

  void loseUnsynced() {
    visible = synced;
    crashInCommit = null;
  }

  NavigableMap<byte[], byte[]> contents() {
    return synced;
  }

  void restore(NavigableMap<byte[], byte[]> image) {
    synced = new TreeMap<>(image);
    visible = synced;
  }

  @Override
  public byte[] get(byte[] key) {
    return visible.get(key);
  }

  @Override
  public byte[] getCached(byte[] key) {
    return timeline.chance(0.3) ? NOT_CACHED : get(key);
  }

  @Override
  public void commit(Batch batch) {
    TreeMap<byte[], byte[]> next = new TreeMap<>(visible);
    for (Batch.Edit edit : batch.edits()) {
      if (edit.value() != null) {
        next.put(edit.key(), edit.value());
      } else if (edit.end() != null) {
        next.subMap(edit.key(), edit.end()).clear();
      } else {
        next.remove(edit.key());
      }
    }
    visible = next;
    Runnable crash = crashInCommit;
    if (crash != null ? timeline.chance(0.5) : !syncsLate || timeline.chance(0.1)) {
      synced = next;
    }
    if (crash != null) {
      crash.run();
      throw new StorageException("the process died", false, new Crash());
    }
  }

  @Override
  public View view() {
    TreeMap<byte[], byte[]> snapshot = visible;
    return new View() {
      @Override
      public Cursor cursor(byte[] from, byte[] to, boolean reverse) {
        NavigableMap<byte[], byte[]> span =
            Arrays.compareUnsigned(from, to) < 0
                ? snapshot.subMap(from, true, to, false)
                : Collections.emptyNavigableMap();
        return new MapCursor((reverse ? span.descendingMap() : span).entrySet().iterator());
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void reclaim(byte[] from, byte[] to) {}

  @Override
  public void verify() {}

  @Override
  public void close() {}

  private final class MapCursor implements Cursor {
    private final Iterator<Map.Entry<byte[], byte[]>> entries;
    private Map.Entry<byte[], byte[]> entry;

    MapCursor(Iterator<Map.Entry<byte[], byte[]>> entries) {
      this.entries = entries;
    }

    @Override
    public boolean advance() {
      entry = entries.hasNext() ? entries.next() : null;
      entriesRead += entry == null ? 0 : 1;
      return entry != null;
    }

    @Override
    public byte[] key() {
      return entry.getKey();
    }

    @Override
    public byte[] value() {
      return entry.getValue();
    }

    @Override
    public void close() {}
  }
}
