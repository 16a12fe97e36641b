package io.ringstore.server.raft;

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

/** Tunes Ratis for a small, quiet log in a process whose cores are busy with other work. */
final class RatisSettings {
  /** The leader sends a heartbeat at half of this. */
  private static final TimeDuration ELECTION_TIMEOUT_MIN = millis(1_000);

  /** Also how long a leader carries on without hearing from a majority. */
  private static final TimeDuration ELECTION_TIMEOUT_MAX = millis(2_500);

  private static final int EARLY_ELECTION_MILLIS = 30;
  private static final int EARLY_ELECTION_STAGGER_MILLIS = 200;

  /** A command takes two entries: its own, and one that records the commit. */
  private static final int ENTRIES_PER_SNAPSHOT = 256;

  /** The largest command with its framing. */
  private static final int MAX_ENTRY_BYTES = 1 << 20;

  private RatisSettings() {}

  /** The settings of the voter at {@code position} in the list of voters. */
  static RaftProperties create(Path dir, int position) {
    RaftProperties properties = new RaftProperties();
    RaftConfigKeys.Rpc.setType(properties, new RatisTransport.Type());
    RaftServerConfigKeys.setStorageDir(properties, List.of(dir.toFile()));
    tuneElections(properties, position);
    tuneLog(properties);
    tuneSnapshots(properties);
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

  private static void tuneElections(RaftProperties properties, int position) {
    Rpc.setTimeoutMin(properties, ELECTION_TIMEOUT_MIN);
    Rpc.setTimeoutMax(properties, ELECTION_TIMEOUT_MAX);
    // A starting voter stands at once, in its turn. Pre-votes keep it from deposing a live leader.
    TimeDuration early = millis(EARLY_ELECTION_MILLIS + position * EARLY_ELECTION_STAGGER_MILLIS);
    Rpc.setFirstElectionTimeoutMin(properties, early);
    Rpc.setFirstElectionTimeoutMax(properties, early);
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
