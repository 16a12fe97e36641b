package io.ringstore.model.paxos;

import io.ringstore.model.row.Version;

/**
 * Names one round of Paxos on a partition. Ballots are times, so a committed proposal is dated by
 * its ballot, and a seal refuses old ones.
 *
 * @param nonce sets apart rounds with one time; from 0 to {@link #NONCES}
 */
public record Ballot(long micros, long nonce) implements Comparable<Ballot> {
  public static final Ballot NONE = new Ballot(0, 0);
  public static final long NONCES = 1L << 62;

  /** How many writes may share a round. */
  public static final int MOST_WRITES = 1_000;

  /** Each write has a microsecond of its own, and the one before for its deletes. */
  public static final int MICROS_PER_WRITE = 2;

  /** Before every timestamp in a proposal with this ballot. It is what the seal is held against. */
  public long earliestMicros() {
    return micros - (long) MICROS_PER_WRITE * MOST_WRITES;
  }

  public boolean isAfter(Ballot other) {
    return compareTo(other) > 0;
  }

  /** Versions order as their ballots do, and of one ballot the committed one wins. */
  Version version(boolean committed) {
    return new Version(micros, nonce << 1 | (committed ? 1 : 0), micros, 0);
  }

  static Ballot of(Version version) {
    return new Ballot(version.timestamp(), version.hash() >> 1);
  }

  @Override
  public int compareTo(Ballot other) {
    return micros != other.micros
        ? Long.compare(micros, other.micros)
        : Long.compare(nonce, other.nonce);
  }
}
