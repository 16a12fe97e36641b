package io.ringstore.cluster.replica;

import io.ringstore.model.failure.Limits;
import io.ringstore.model.paxos.Register;
import io.ringstore.model.row.RowSet;

/** Decides whether a replica can vouch for a linearizable read, and so spare it a round. */
final class Settled {
  private Settled() {}

  /**
   * Whether {@code rows} are the partition as of the register's last commit, and look the same to
   * every clock that will judge them later.
   */
  static boolean isAnswer(Register register, RowSet rows, long mark, long nowMicros) {
    long committed = register.promised().micros();
    // Later rows came after the register was read, or by a repair that may have brought only some.
    if (!register.isSettled() || rows.newestTimestamp() > Math.max(committed, mark)) {
      return false;
    }
    // A cell that this clock has only just seen expire is live by a slower one, until a ballot has
    // passed it. And one that a ballot has passed must not look live again.
    long from =
        nowMicros < committed
            ? nowMicros
            : Math.max(committed, nowMicros - Limits.CLOCK_BOUND_MICROS);
    long to = Math.max(nowMicros, committed);
    return rows.rows().stream().noneMatch(row -> row.row().expiresBetween(from, to));
  }
}
