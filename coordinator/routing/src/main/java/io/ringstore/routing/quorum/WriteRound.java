package io.ringstore.routing.quorum;

import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Conversation;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.peer.Replies;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends one write to every live replica, and decides it from their replies. After the decision it
 * keeps listening, to learn which replicas missed the write. Not thread-safe: its loop owns it.
 */
public final class WriteRound implements Conversation {
  /** How long a failed write waits for the replies that could show it to be not applied. */
  private static final long STRAGGLER_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** Hears how a write ended, once. */
  public interface Listener {
    void onStored();

    void onMissed(Miss miss);
  }

  private final Messenger messenger;
  private final Quorum quorum;
  private final IntConsumer onMissedBy;
  private final Spares spares;
  private final long deadlineNanos;
  private @Nullable Listener listener;
  private final long id;
  private long awaited;
  private long stored;
  private boolean maybeApplied;
  private Verdict cause = Verdict.LOST;
  private long giveUpNanos;

  private WriteRound(
      Messenger messenger,
      Quorum quorum,
      Request.Builder write,
      @Nullable Patience patience,
      IntConsumer onMissedBy,
      long deadlineNanos,
      Listener listener) {
    long alive = quorum.requireAlive(messenger.view());
    this.messenger = messenger;
    this.quorum = quorum;
    this.onMissedBy = onMissedBy;
    this.deadlineNanos = deadlineNanos;
    this.giveUpNanos = deadlineNanos;
    this.listener = listener;
    this.id = messenger.open(this);
    this.spares = new Spares(messenger, quorum, write.setId(id).build(), patience);
    this.awaited = spares.start(alive);
  }

  /** Throws {@link Refusal}, having sent nothing, if too few replicas are alive. */
  public static void start(
      Messenger messenger,
      Quorum quorum,
      Request.Builder write,
      List<Key> keys,
      MissedWrites missedWrites,
      long deadlineNanos,
      Listener listener) {
    var unused =
        new WriteRound(
            messenger,
            quorum,
            write,
            null,
            member -> missedWrites.missed(member, keys),
            deadlineNanos,
            listener);
  }

  /**
   * The same for a write that a later one will replace, so that only the nearest quorum needs it.
   */
  public static void startSparing(
      Messenger messenger,
      Quorum quorum,
      Request.Builder write,
      Patience patience,
      long deadlineNanos,
      Listener listener) {
    var unused =
        new WriteRound(messenger, quorum, write, patience, member -> {}, deadlineNanos, listener);
  }

  @Override
  public void onReply(int member, Reply reply) {
    int position = quorum.positionOf(member);
    // Only the first reply counts, so a duplicated message cannot fake a quorum.
    if (position < 0 || (awaited & 1L << position) == 0) {
      return;
    }
    awaited &= ~(1L << position);
    Verdict verdict = reply.getVerdict();
    if (verdict == Verdict.DONE) {
      stored |= 1L << position;
      maybeApplied = true;
    } else {
      maybeApplied |=
          verdict == Verdict.LOST || verdict == Verdict.FAILED || verdict == Verdict.UNRECOGNIZED;
      cause = Miss.graver(cause, verdict);
      if (verdict == Verdict.PREEMPTED) {
        giveUpSoon(); // Another round is likelier to succeed than a silent replica to answer.
      } else if (listener != null) {
        awaited |= spares.release();
      }
    }
    if (listener != null) {
      decide(listener);
    }
    if (awaited == 0) {
      end();
    }
  }

  private void decide(Listener waiting) {
    if (quorum.isMetBy(stored)) {
      listener = null;
      spares.dismiss();
      waiting.onStored();
    } else if (!quorum.isMetBy(stored | awaited)) {
      if (maybeApplied || awaited == 0) {
        miss();
      } else {
        giveUpSoon();
      }
    }
  }

  private void giveUpSoon() {
    giveUpNanos = Math.min(giveUpNanos, messenger.loop().nanoTime() + STRAGGLER_NANOS);
  }

  @Override
  public void onTick(long nowNanos) {
    if (nowNanos - giveUpNanos >= 0) {
      miss();
    }
    if (nowNanos - deadlineNanos >= 0) {
      end();
      return;
    }
    awaited |= listener == null ? 0 : spares.releaseIfSlow(awaited, nowNanos);
    for (int i = 0; i < quorum.size(); i++) {
      if ((awaited & 1L << i) != 0 && !messenger.view().isAlive(quorum.member(i))) {
        onReply(quorum.member(i), Replies.of(id, Verdict.LOST));
      }
    }
  }

  private void miss() {
    Listener waiting = listener;
    if (waiting == null) {
      return;
    }
    listener = null;
    String shortfall = quorum.describe(stored, "stored the write", "not confirmed by");
    Miss miss =
        quorum.isMetBy(stored | awaited) ? Miss.timeout(shortfall) : Miss.of(cause, shortfall);
    waiting.onMissed(maybeApplied || awaited != 0 ? miss.maybeApplied() : miss);
  }

  private void end() {
    messenger.close(id);
    for (int i = 0; i < quorum.size() && stored != 0; i++) {
      if ((stored & 1L << i) == 0) {
        onMissedBy.accept(quorum.member(i));
      }
    }
  }
}
