package io.ringstore.storage.engine;

/** What an engine can tell about its work. Counts and times start when it is opened. */
public enum Measure {
  FILE_BYTES,
  FILES,
  LEVEL0_FILES,
  /** What compactions must rewrite to bring every level down to its size. */
  COMPACTION_DEBT_BYTES,
  MEMTABLE_BYTES,
  BLOCK_CACHE_BYTES,
  /** How long commits were held back for flushes and compactions to catch up. */
  STALL_MICROS,
  COMMITS,
  /** The time that commits took, their syncs included. */
  COMMIT_NANOS,
  ROW_CACHE_HITS,
  ROW_CACHE_MISSES
}
