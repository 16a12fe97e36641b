package io.ringstore.routing.quorum;

import static java.util.Objects.requireNonNull;

import io.ringstore.model.failure.Refusal;
import io.ringstore.peer.v1.Page;
import io.ringstore.peer.v1.Read;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Conversation;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.peer.Replies;
import org.jspecify.annotations.Nullable;

/**
 * Reads a row or a page at a consistency level: the rows from the nearest replica, and a digest
 * from just enough others. It answers only with something that the level's replicas all hold, which
 * is why a later read never goes back in time. Not thread-safe: its loop owns it.
 */
public final class ReadRound implements Conversation {
  /** Hears how a read ended, once. */
  public interface Listener {
    void onFound(Found found);

    void onMissed(Miss miss);
  }

  private final Messenger messenger;
  private final Quorum quorum;
  private final Read read;
  private final long epoch;
  private final Patience patience;
  private final long deadlineNanos;
  private final Listener listener;
  private final @Nullable Page[] pages;
  private final long startNanos;
  private long id;
  private long lastAskNanos;
  private Verdict cause = Verdict.LOST;
  private boolean ended;

  // Sets of replicas.
  private long spare;
  private long awaited;
  private long askedForRows;
  private long answered;
  private long withRows;

  public ReadRound(
      Messenger messenger,
      Quorum quorum,
      Read read,
      long epoch,
      Patience patience,
      long deadlineNanos,
      Listener listener) {
    this.messenger = messenger;
    this.quorum = quorum;
    this.read = read;
    this.epoch = epoch;
    this.patience = patience;
    this.deadlineNanos = deadlineNanos;
    this.listener = listener;
    this.pages = new Page[quorum.size()];
    this.startNanos = messenger.loop().nanoTime();
    this.lastAskNanos = startNanos;
  }

  /** Throws {@link Refusal} if too few replicas are alive. */
  public void start() {
    spare = quorum.requireAlive(messenger.view());
    id = messenger.open(this);
    while (!quorum.isMetBy(awaited)) {
      ask(quorum.nearest(spare & quorum.helpful(awaited), messenger), awaited == 0);
    }
  }

  @Override
  public void onReply(int member, Reply reply) {
    int position = quorum.positionOf(member);
    long bit = position < 0 ? 0 : 1L << position;
    if ((awaited & bit) == 0) {
      return;
    }
    if (!read.getRegister().isEmpty() && !vouches(reply)) {
      end();
      listener.onMissed(Miss.UNSETTLED);
      return;
    }
    if (reply.getVerdict() != Verdict.DONE) {
      cause = Miss.graver(cause, reply.getVerdict());
      answered &= ~bit;
    } else if (reply.getPage().hasRows() || (askedForRows & bit) == 0) {
      pages[position] = reply.getPage();
      answered |= bit;
      withRows |= reply.getPage().hasRows() ? bit : 0;
    } else {
      return; // A second copy of the digest that came before the rows were asked for.
    }
    awaited &= ~bit;
    advance();
  }

  /** Whether a reply leaves all replicas so far agreed on the last commit, with no round since. */
  private boolean vouches(Reply reply) {
    for (Page page : pages) {
      if (page != null
          && reply.hasPage()
          && page.getLastCommit() != reply.getPage().getLastCommit()) {
        return false;
      }
    }
    return reply.getVerdict() != Verdict.UNSETTLED;
  }

  private void advance() {
    for (long left = withRows; left != 0; left &= left - 1) {
      Page page = requireNonNull(pages[Long.numberOfTrailingZeros(left)]);
      if (quorum.isMetBy(agreeingWith(page))) {
        end();
        patience.record(messenger.loop().nanoTime() - startNanos);
        listener.onFound(Found.of(page));
        return;
      }
    }
    if (quorum.isMetBy(withRows)) {
      end();
      new WriteBack(messenger, quorum, withRows, epoch, deadlineNanos, listener).start(read, pages);
      return;
    }
    if (quorum.isMetBy(answered) && (withRows != 0 || (awaited & askedForRows) == 0)) {
      // The digests differ, or the replica that was asked for the rows has failed.
      for (long left = answered & ~askedForRows; left != 0; left &= left - 1) {
        ask(Long.numberOfTrailingZeros(left), true);
      }
    }
    while (!quorum.isMetBy(answered | awaited)) {
      long candidates = spare & quorum.helpful(answered | awaited);
      if (candidates == 0) {
        end();
        listener.onMissed(Miss.of(cause, shortfall()));
        return;
      }
      ask(quorum.nearest(candidates, messenger), true);
    }
  }

  @Override
  public void onTick(long nowNanos) {
    if (ended) {
      return;
    }
    if (nowNanos - deadlineNanos >= 0) {
      end();
      listener.onMissed(Miss.timeout(shortfall()));
    } else if (nowNanos - lastAskNanos >= patience.nanos()) {
      lastAskNanos = nowNanos;
      speculate();
    }
  }

  private void speculate() {
    long slow = awaited;
    long candidates = spare & quorum.helpful(answered & ~awaited);
    if (candidates != 0) {
      ask(quorum.nearest(candidates, messenger), true);
    }
    for (; slow != 0 && !ended; slow &= slow - 1) {
      int member = quorum.member(Long.numberOfTrailingZeros(slow));
      messenger.noteSlow(member);
      if (!messenger.view().isAlive(member)) {
        onReply(member, Replies.of(id, Verdict.LOST));
      }
    }
  }

  private long agreeingWith(Page page) {
    long agreeing = 0;
    for (long left = answered; left != 0; left &= left - 1) {
      int position = Long.numberOfTrailingZeros(left);
      agreeing |= agree(requireNonNull(pages[position]), page) ? 1L << position : 0;
    }
    return agreeing;
  }

  private static boolean agree(Page other, Page withRows) {
    return other.hasDigest()
        ? other.getDigest() == withRows.getDigest()
        : withRows.hasTally() && other.getTally() == withRows.getTally();
  }

  private void ask(int position, boolean forRows) {
    long bit = 1L << position;
    spare &= ~bit;
    awaited |= bit;
    askedForRows |= forRows ? bit : 0;
    Read asked = forRows ? read : read.toBuilder().setDigestOnly(true).build();
    messenger.send(
        quorum.member(position),
        Request.newBuilder().setId(id).setEpoch(epoch).setRead(asked).build());
  }

  private String shortfall() {
    return quorum.describe(answered & ~awaited, "answered", "no answer from");
  }

  private void end() {
    ended = true;
    messenger.close(id);
  }
}
