package io.ringstore.server.raft;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.LeaderElection;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.server.RaftServerConfigKeys.Snapshot;
import org.apache.ratis.server.RaftServerConfigKeys.ThreadPool;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;
import org.slf4j.LoggerFactory;

/** Tunes Ratis for a small, quiet log in a process whose cores are busy with other work. */
final class RatisSettings {
  /** The leader sends a heartbeat at half of this. */
  private static final TimeDuration ELECTION_TIMEOUT_MIN = millis(1_000);

  /** Also how long a leader carries on without hearing from a majority. */
  private static final TimeDuration ELECTION_TIMEOUT_MAX = millis(2_500);

  private static final TimeDuration EARLY_ELECTION_WAIT = millis(30);

  /** How long a voter that is being added may be silent before the leader gives up for now. */
  private static final TimeDuration NEWCOMER_SILENCE = millis(5_000);

  /** A command takes two entries: its own, and one that records the commit. */
  private static final int ENTRIES_PER_SNAPSHOT = 256;

  /** The largest command with its framing. */
  private static final int MAX_ENTRY_BYTES = 1 << 20;

  private RatisSettings() {}

  /**
   * The settings of one voter.
   *
   * @param standsEarly whether it asks for votes as soon as it starts. Only one voter should, or
   *     they split the vote. Pre-votes keep it from deposing a live leader.
   */
  static RaftProperties create(Path dir, boolean standsEarly) {
    RaftProperties properties = new RaftProperties();
    RaftConfigKeys.Rpc.setType(properties, new RatisTransport.Type());
    RaftServerConfigKeys.setStorageDir(properties, List.of(dir.toFile()));
    tuneElections(properties, standsEarly);
    tuneLog(properties);
    tuneSnapshots(properties);
    RaftServerConfigKeys.setStagingTimeout(properties, NEWCOMER_SILENCE);
    // Commands enter one at a time, and the thread ends when there are none.
    ThreadPool.setClientSize(properties, 1);
    return properties;
  }

  /**
   * Call when the server asks for votes, which means that its short first wait is over. Ratis would
   * go on to use that wait as its patience for votes, and never win on a disk or a network that is
   * slower.
   */
  static void endEarlyElection(RaftProperties properties) {
    Rpc.setFirstElectionTimeoutMax(properties, ELECTION_TIMEOUT_MAX);
    Rpc.setFirstElectionTimeoutMin(properties, ELECTION_TIMEOUT_MIN);
  }

  /**
   * Keeps Ratis to errors, unless the logging configuration names a level for it. It warns with a
   * stack trace several times a second while a voter is down.
   */
  static void quietenLogging() {
    if (LoggerFactory.getLogger("org.apache.ratis") instanceof Logger logger
        && logger.getLevel() == null) {
      logger.setLevel(Level.ERROR);
    }
  }

  private static void tuneElections(RaftProperties properties, boolean standsEarly) {
    Rpc.setTimeoutMin(properties, ELECTION_TIMEOUT_MIN);
    Rpc.setTimeoutMax(properties, ELECTION_TIMEOUT_MAX);
    if (standsEarly) {
      Rpc.setFirstElectionTimeoutMin(properties, EARLY_ELECTION_WAIT);
      Rpc.setFirstElectionTimeoutMax(properties, EARLY_ELECTION_WAIT);
    }
    // A leader that lost its majority may be the only one fit to stand when a voter returns.
    LeaderElection.setLeaderStepDownWaitTime(properties, ELECTION_TIMEOUT_MAX);
    RaftServerConfigKeys.setSleepDeviationThreshold(properties, ELECTION_TIMEOUT_MIN);
    // By default Ratis shuts down for good after a pause of a minute, as when a VM is suspended.
    RaftServerConfigKeys.setCloseThreshold(properties, TimeDuration.valueOf(36_500, TimeUnit.DAYS));
  }

  private static void tuneLog(RaftProperties properties) {
    // Only whole segments are purged, so they are small.
    Log.setSegmentSizeMax(properties, SizeInBytes.valueOf("256KB"));
    Log.setPreallocatedSize(properties, SizeInBytes.valueOf("64KB"));
    Log.setSegmentCacheNumMax(properties, 2);
    Log.Appender.setBufferByteLimit(properties, SizeInBytes.valueOf(MAX_ENTRY_BYTES));
    // An entry, its length and its checksum must fit.
    Log.setWriteBufferSize(properties, SizeInBytes.valueOf(MAX_ENTRY_BYTES + 8));
  }

  private static void tuneSnapshots(RaftProperties properties) {
    Snapshot.setAutoTriggerEnabled(properties, true);
    Snapshot.setAutoTriggerThreshold(properties, ENTRIES_PER_SNAPSHOT);
    // The older one may still be on its way to a lagging voter.
    Snapshot.setRetentionFileNum(properties, 2);
    Log.Appender.setSnapshotChunkSizeMax(properties, SizeInBytes.valueOf(MAX_ENTRY_BYTES));
    // A voter that is away does not hold back the purge: it gets a snapshot when it returns.
    Log.setPurgeUptoSnapshotIndex(properties, true);
    Log.setPurgeGap(properties, 1);
  }

  private static TimeDuration millis(int millis) {
    return TimeDuration.valueOf(millis, TimeUnit.MILLISECONDS);
  }
}
