package io.ringstore.storage.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompactRangeOptions.BottommostLevelCompaction;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.ReadOptions;
import org.rocksdb.ReadTier;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** The engine on RocksDB: one database, one column family, one write-ahead log. */
public final class RocksEngine implements Engine {
  /** The memory for the block cache, and for all memtables together. */
  public record Sizes(long cacheBytes, long memtableBytes) {}

  /** A read of memory alone pays only while it hits about this many times for each miss. */
  private static final int HITS_PER_MISS = 6;

  private static final int MOST_CREDIT = 10 * HITS_PER_MISS;

  private final RocksSettings settings;
  private final RocksDB db;
  private final WriteOptions synced = new WriteOptions().setSync(true);
  private final ReadOptions memoryOnly = new ReadOptions().setReadTier(ReadTier.BLOCK_CACHE_TIER);
  private final CompactRangeOptions reclaiming =
      new CompactRangeOptions()
          .setExclusiveManualCompaction(false)
          .setBottommostLevelCompaction(BottommostLevelCompaction.kForceOptimized);
  private final LongAdder commits = new LongAdder();
  private final LongAdder commitNanos = new LongAdder();

  /**
   * A miss costs more than the real read that must follow it, so while most reads of memory miss,
   * few are tried. Threads race on this, which can only change how many.
   */
  private int memoryCredit = MOST_CREDIT;

  private RocksEngine(RocksSettings settings, RocksDB db) {
    this.settings = settings;
    this.db = db;
  }

  /**
   * Unpacks RocksDB's native library into {@code directory}, over any earlier copy. Left to itself,
   * RocksDB would use a new temporary file each time, which a killed process never removes.
   */
  public static void loadLibrary(Path directory) throws IOException {
    String chosen =
        Objects.requireNonNullElse(System.getenv("ROCKSDB_SHAREDLIB_DIR"), directory.toString());
    NativeLibraryLoader.getInstance().loadLibrary(chosen);
  }

  /**
   * Opens or creates a database. A log whose last record was cut short by a crash is fine, since
   * that record was never acknowledged. Any other damage to it is a corruption: RocksDB's default
   * would silently drop the acknowledged writes behind it.
   */
  public static RocksEngine open(Path directory, Sizes sizes) {
    LogHeaders.check(directory, false);
    return open(
        directory, new RocksSettings(sizes, WALRecoveryMode.TolerateCorruptedTailRecords), false);
  }

  /**
   * Opens a damaged database without changing it, with its log up to any damage if {@code cutLog}.
   */
  public static RocksEngine openDamaged(Path directory, Sizes sizes, boolean cutLog) {
    LogHeaders.check(directory, cutLog);
    WALRecoveryMode mode =
        cutLog ? WALRecoveryMode.PointInTimeRecovery : WALRecoveryMode.TolerateCorruptedTailRecords;
    return open(directory, new RocksSettings(sizes, mode), true);
  }

  private static RocksEngine open(Path directory, RocksSettings settings, boolean readOnly) {
    try {
      String path = directory.toString();
      return new RocksEngine(
          settings,
          readOnly
              ? RocksDB.openReadOnly(settings.options(), path)
              : RocksDB.open(settings.options(), path));
    } catch (RocksDBException e) {
      settings.close();
      throw translate(e);
    }
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    try {
      return db.get(key);
    } catch (RocksDBException e) {
      throw translate(e);
    }
  }

  @Override
  public byte @Nullable [] getCached(byte[] key) {
    memoryCredit = Math.min(memoryCredit + 1, MOST_CREDIT);
    if (memoryCredit <= 0) {
      return NOT_CACHED;
    }
    try {
      return db.get(memoryOnly, key);
    } catch (RocksDBException e) {
      if (has(e, Status.Code.Incomplete)) {
        memoryCredit -= 1 + HITS_PER_MISS;
        return NOT_CACHED;
      }
      throw translate(e);
    }
  }

  @Override
  public View view() {
    return new RocksView(db);
  }

  @Override
  public void commit(Batch batch) {
    try (WriteBatch writes = new WriteBatch()) {
      for (Batch.Edit edit : batch.edits()) {
        if (edit.value() != null) {
          writes.put(edit.key(), edit.value());
        } else if (edit.end() != null) {
          writes.deleteRange(edit.key(), edit.end());
        } else {
          writes.delete(edit.key());
        }
      }
      long start = System.nanoTime();
      db.write(synced, writes);
      commitNanos.add(System.nanoTime() - start);
      commits.increment();
    } catch (RocksDBException e) {
      throw translate(e);
    }
  }

  @Override
  public void reclaim(byte[] from, byte[] to) {
    try {
      db.compactRange(db.getDefaultColumnFamily(), from, to, reclaiming);
    } catch (RocksDBException e) {
      if (!has(e, Status.Code.Incomplete)) {
        throw translate(e);
      }
    }
  }

  /** Makes a running {@link #reclaim}, and any later one, return early, so that a node can stop. */
  public void cancelReclaims() {
    reclaiming.setCanceled(true);
  }

  @Override
  public void verify() {
    try {
      db.verifyChecksum();
    } catch (RocksDBException e) {
      throw translate(e);
    }
  }

  @Override
  public Map<Measure, Long> measure() {
    try {
      long files = 0;
      for (int level = 0; level < db.numberLevels(); level++) {
        files += filesAt(level);
      }
      return Map.of(
          Measure.FILE_BYTES, db.getLongProperty("rocksdb.total-sst-files-size"),
          Measure.FILES, files,
          Measure.LEVEL0_FILES, filesAt(0),
          Measure.COMPACTION_DEBT_BYTES,
              db.getLongProperty("rocksdb.estimate-pending-compaction-bytes"),
          Measure.MEMTABLE_BYTES, db.getLongProperty("rocksdb.size-all-mem-tables"),
          Measure.BLOCK_CACHE_BYTES, db.getLongProperty("rocksdb.block-cache-usage"),
          Measure.STALL_MICROS,
              Long.parseLong(
                  db.getMapProperty("rocksdb.dbstats").get("db.user_write_stall_micros")),
          Measure.COMMITS, commits.sum(),
          Measure.COMMIT_NANOS, commitNanos.sum());
    } catch (RocksDBException e) {
      throw translate(e);
    }
  }

  private long filesAt(int level) throws RocksDBException {
    return Long.parseLong(db.getProperty("rocksdb.num-files-at-level" + level));
  }

  @Override
  public void close() {
    db.close();
    synced.close();
    memoryOnly.close();
    reclaiming.close();
    settings.close();
  }

  static StorageException translate(RocksDBException e) {
    return new StorageException("RocksDB: " + e.getMessage(), isDamage(e), e);
  }

  /**
   * Bytes that the disk cannot give back are as lost as those that fail their checksum. Only the
   * message tells such a read from a failure to open or write a file, which a salvage cannot mend.
   */
  private static boolean isDamage(RocksDBException e) {
    return has(e, Status.Code.Corruption)
        || (has(e, Status.Code.IOError) && String.valueOf(e.getMessage()).contains("While pread"));
  }

  private static boolean has(RocksDBException e, Status.Code code) {
    return e.getStatus() != null && e.getStatus().getCode() == code;
  }
}
