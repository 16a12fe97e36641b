package io.ringstore.routing;

import static java.util.Objects.requireNonNull;

import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Read;
import io.ringstore.routing.paxos.Job;
import io.ringstore.routing.quorum.Miss;
import io.ringstore.routing.quorum.Patience;
import io.ringstore.routing.quorum.Quorum;
import io.ringstore.routing.quorum.ReadRound;
import io.ringstore.v1.Consistency;
import org.jspecify.annotations.Nullable;

/**
 * A read. In a linearizable table it is first tried as it is, with the replicas vouching that no
 * round is under way. If they cannot, it takes part in a round.
 */
abstract class ReadTask extends Task {
  /** The time that a round has given it, or 0 outside one. */
  private final long roundMicros;

  /** Its partition, while it relies on the replicas' word. */
  private @Nullable Key vouched;

  ReadTask(Coordinator coordinator, long roundMicros) {
    super(coordinator);
    this.roundMicros = roundMicros;
  }

  /** The same read, for a round on {@code owner}'s loop. */
  abstract ReadTask inRound(Coordinator owner, long micros);

  /** The time at which rows count as live. */
  final long nowMicros() {
    return roundMicros != 0 ? roundMicros : coordinator.clock.now();
  }

  /** Whether it can take only one {@link #read}, since two might see different commits. */
  final boolean isVouchedFor() {
    return vouched != null;
  }

  /**
   * Starts a round of reading. May throw {@link Refusal}.
   *
   * @param partition null if the read may span several
   */
  final void read(
      Metadata metadata,
      TableSchema table,
      @Nullable Key partition,
      Consistency level,
      Read.Builder read,
      Patience patience,
      ReadRound.Listener listener) {
    long token = Key.of(read.getFrom()).token();
    boolean linearizable = table.isLinearizable() && !Quorum.isSingle(level);
    vouched = linearizable && roundMicros == 0 ? partition : null;
    Quorum quorum;
    if (linearizable) {
      requireOwnQuorum(table, level);
      quorum = Quorum.ofLinearizable(table, token, metadata);
    } else {
      quorum =
          Quorum.forRead(
              level,
              metadata.shift(table),
              metadata.ranges().indexOf(token),
              metadata,
              coordinator.view.self());
    }
    if (vouched != null) {
      if (coordinator.proposer.isBusyWith(vouched)) {
        onMissed(Miss.UNSETTLED);
        return;
      }
      read.setRegister(table.keys().register(vouched).toByteString());
    }
    new ReadRound(
            coordinator.messenger,
            quorum,
            read.build(),
            metadata.epoch(),
            patience,
            deadlineNanos,
            listener)
        .start();
  }

  @Override
  public final void onMissed(Miss miss) {
    if (!miss.equals(Miss.UNSETTLED)) {
      super.onMissed(miss);
      return;
    }
    propose(
        requireNonNull(vouched),
        (owner, listener) ->
            Job.reading(
                (micros, done) ->
                    inRound(owner, micros)
                        .start(
                            owner.messenger.loop().nanoTime(),
                            deadlineNanos,
                            result -> done.accept(result.build())),
                deadlineNanos,
                listener));
  }

  /** Keeps later stamps, the client's too, above what was read. */
  final void observe(RowSet rows, long now) {
    coordinator.clock.observe(rows.newestTimestamp(), now);
  }
}
