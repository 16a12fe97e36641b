package io.ringstore.model.row;

import org.jspecify.annotations.Nullable;

/**
 * Names the write that made a cell or a delete.
 *
 * @param timestamp orders writes, in microseconds: the stamp, unless the user gave another
 * @param hash of the whole mutation, so that of two tied writes one wins whole on every replica
 * @param stamp when the write entered the cluster; expiry and purging count from it
 * @param ttlSeconds 0 if the cell does not expire
 */
public record Version(long timestamp, long hash, long stamp, long ttlSeconds)
    implements Comparable<Version> {
  public static final long NEVER = Long.MAX_VALUE;

  /** For cells that are only looked at, and never stored. */
  public static final Version UNDATED = new Version(1, 0, 1, 0);

  public long expiry() {
    return ttlSeconds == 0 ? NEVER : stamp + ttlSeconds * 1_000_000;
  }

  /** The time that a purge must reach before it may forget a delete with this version. */
  public long deleteDue() {
    return Math.max(stamp, timestamp);
  }

  Version later(long micros) {
    return new Version(timestamp + micros, hash, stamp, ttlSeconds);
  }

  /** Whether this is from an earlier write. Cells of one write differ only in their TTL. */
  boolean precedes(Version other) {
    return timestamp != other.timestamp ? timestamp < other.timestamp : hash < other.hash;
  }

  static @Nullable Version max(@Nullable Version a, @Nullable Version b) {
    return a == null || (b != null && a.compareTo(b) < 0) ? b : a;
  }

  @Override
  public int compareTo(Version other) {
    if (timestamp != other.timestamp || hash != other.hash) {
      return precedes(other) ? -1 : 1;
    }
    return stamp != other.stamp
        ? Long.compare(stamp, other.stamp)
        : Long.compare(ttlSeconds, other.ttlSeconds);
  }
}
