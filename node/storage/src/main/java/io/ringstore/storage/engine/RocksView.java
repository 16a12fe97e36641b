package io.ringstore.storage.engine;

import static com.google.common.base.Preconditions.checkState;

import java.util.Arrays;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Snapshot;

/** A RocksDB snapshot. Misusing a native iterator crashes the JVM, so all of them live here. */
final class RocksView implements Engine.View {
  private final RocksDB db;
  private final Snapshot snapshot;

  RocksView(RocksDB db) {
    this.db = db;
    this.snapshot = db.getSnapshot();
  }

  @Override
  public Engine.Cursor cursor(byte[] from, byte[] to, boolean reverse) {
    return new Walk(from, to, reverse);
  }

  @Override
  public void close() {
    db.releaseSnapshot(snapshot);
  }

  private final class Walk implements Engine.Cursor {
    private final Slice lower;
    private final Slice upper;
    private final ReadOptions options;
    private final RocksIterator iterator;
    private final boolean reverse;

    /**
     * An array is made far more cheaply in Java than by native code. What does not fit is read
     * again.
     */
    private final byte[] scratch = new byte[512];

    private boolean started;
    private boolean ended;

    Walk(byte[] from, byte[] to, boolean reverse) {
      this.reverse = reverse;
      ended = Arrays.compareUnsigned(from, to) >= 0;
      lower = new Slice(from);
      upper = new Slice(to);
      // With bounds, RocksDB does not wade through deleted entries outside the span.
      options =
          new ReadOptions()
              .setSnapshot(snapshot)
              .setIterateLowerBound(lower)
              .setIterateUpperBound(upper);
      iterator = db.newIterator(options);
    }

    @Override
    public boolean advance() {
      if (ended) {
        return false;
      }
      if (started && reverse) {
        iterator.prev();
      } else if (started) {
        iterator.next();
      } else if (reverse) {
        iterator.seekToLast();
      } else {
        iterator.seekToFirst();
      }
      started = true;
      ended = !iterator.isValid();
      if (ended) {
        try {
          iterator.status();
        } catch (RocksDBException e) {
          throw RocksEngine.translate(e);
        }
      }
      return !ended;
    }

    @Override
    public byte[] key() {
      checkState(started && !ended, "the cursor is on no entry");
      int length = iterator.key(scratch);
      return length <= scratch.length ? Arrays.copyOf(scratch, length) : iterator.key();
    }

    @Override
    public byte[] value() {
      checkState(started && !ended, "the cursor is on no entry");
      int length = iterator.value(scratch);
      return length <= scratch.length ? Arrays.copyOf(scratch, length) : iterator.value();
    }

    @Override
    public void close() {
      ended = true;
      iterator.close();
      options.close();
      lower.close();
      upper.close();
    }
  }
}
