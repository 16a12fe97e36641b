package io.ringstore.model.paxos;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.row.Version;
import io.ringstore.peer.v1.Rows;

/**
 * The rows that one round means to write.
 *
 * @param committed whether it is known to be chosen, so that replicas apply it
 * @param encoded a {@link Rows} message
 */
public record Proposal(Ballot ballot, boolean committed, ByteString encoded) {
  /** What a partition has before its first round, and again once its last is purged. */
  public static final Proposal NONE = new Proposal(Ballot.NONE, true, ByteString.EMPTY);

  /**
   * One that writes nothing needs no commit of its own: whether or not a quorum accepts it, it only
   * supersedes proposals that were not chosen.
   */
  public static Proposal of(Ballot ballot, RowSet rows) {
    return new Proposal(ballot, rows.isEmpty(), rows.toMessage().toByteString());
  }

  public Proposal asCommitted() {
    return new Proposal(ballot, true, encoded);
  }

  /**
   * The same rows for a later round, and dated by it: the old timestamps may be sealed by now. Were
   * both committed, the second would change no value and no expiry.
   */
  public Proposal renewed(Ballot later) {
    return of(later, rows().later(later.micros() - ballot.micros()));
  }

  public RowSet rows() {
    try {
      return RowSet.of(Rows.parseFrom(encoded));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("malformed proposal", e);
    }
  }

  /** Rises with the ballot, and with the commit. */
  public Version version() {
    return ballot.version(committed);
  }
}
