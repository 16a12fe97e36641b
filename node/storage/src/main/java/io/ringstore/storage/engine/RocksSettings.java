package io.ringstore.storage.engine;

import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.DataBlockIndexType;
import org.rocksdb.Filter;
import org.rocksdb.HyperClockCache;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.WALRecoveryMode;

/** How RocksDB is tuned. Owns the native objects that its options refer to. */
final class RocksSettings implements AutoCloseable {
  /**
   * An insert mostly waits for memory, less so in a small memtable. Half are flushed as one file.
   */
  private static final int MEMTABLES = 8;

  private final Cache cache;
  private final Filter filter;
  private final Options options;

  RocksSettings(RocksEngine.Sizes sizes, WALRecoveryMode recovery) {
    RocksDB.loadLibrary();
    cache = new HyperClockCache(sizes.cacheBytes(), /* any size of entry */ 0, -1, false);
    filter = new BloomFilter(10);
    // Indexes and filters are paged through the cache, so memory does not grow with the data.
    BlockBasedTableConfig tables =
        new BlockBasedTableConfig()
            .setBlockCache(cache)
            .setBlockSize(8 << 10)
            .setFilterPolicy(filter)
            .setDataBlockIndexType(DataBlockIndexType.kDataBlockBinaryAndHash)
            .setIndexType(IndexType.kTwoLevelIndexSearch)
            .setPartitionFilters(true)
            .setCacheIndexAndFilterBlocks(true)
            .setPinL0FilterAndIndexBlocksInCache(true);
    options =
        new Options()
            .setCreateIfMissing(true)
            .setWalRecoveryMode(recovery)
            .setTableFormatConfig(tables)
            .setWriteBufferSize(sizes.memtableBytes() / MEMTABLES)
            .setMinWriteBufferNumberToMerge(MEMTABLES / 2)
            .setMaxWriteBufferNumber(MEMTABLES)
            // More files at once drop more overwritten rows, and give a scan more to merge.
            .setLevel0FileNumCompactionTrigger(6)
            // Every write first looks for its row, which is usually not in the memtable.
            .setMemtablePrefixBloomSizeRatio(0.02)
            .setMemtableWholeKeyFiltering(true)
            .setCompressionType(CompressionType.NO_COMPRESSION)
            .setBottommostCompressionType(CompressionType.LZ4_COMPRESSION)
            .setMaxBackgroundJobs(Math.max(2, Runtime.getRuntime().availableProcessors() / 2))
            .setBytesPerSync(1 << 20)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setStatsDumpPeriodSec(0)
            .setMaxLogFileSize(8 << 20)
            .setKeepLogFileNum(3);
  }

  Options options() {
    return options;
  }

  @Override
  public void close() {
    options.close();
    filter.close();
    cache.close();
  }
}
