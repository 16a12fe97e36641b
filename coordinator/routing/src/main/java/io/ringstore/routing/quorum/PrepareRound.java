package io.ringstore.routing.quorum;

import static java.util.Objects.requireNonNull;

import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.paxos.Ballot;
import io.ringstore.model.paxos.Proposal;
import io.ringstore.model.paxos.Register;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RangeDelete;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.row.Version;
import io.ringstore.peer.v1.Page;
import io.ringstore.peer.v1.Prepare;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Conversation;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.peer.Replies;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Has a quorum promise a ballot, and reads some rows of the partition from it. Not thread-safe: its
 * loop owns it.
 */
public final class PrepareRound implements Conversation {
  /** Hears how it ended, once. */
  public interface Listener {
    /** The whole quorum has the same last commit, so {@code rows} reflect every write so far. */
    void onPromised(RowSet rows, long mark, Ballot lastCommit);

    /** The quorum has promised, but its latest proposal is not committed on all of it. */
    void onUnfinished(Proposal last, Marks readAt);

    /** A replica has promised a later ballot. */
    void onPreempted(Register rival);

    void onMissed(Miss miss);
  }

  private final Messenger messenger;
  private final Quorum quorum;
  private final Key register;
  private final Ballot ballot;
  private final long deadlineNanos;
  private final Listener listener;
  private final @Nullable Page[] pages;
  private final List<RowSet> rows = new ArrayList<>();
  private final NavigableMap<Version, Proposal> proposals = new TreeMap<>();
  private final Request.Builder header = Request.newBuilder();
  private @Nullable Spares spares;
  private long awaited;
  private long promised;
  private Verdict cause = Verdict.LOST;

  public PrepareRound(
      Messenger messenger,
      Quorum quorum,
      Key register,
      Ballot ballot,
      long deadlineNanos,
      Listener listener) {
    this.messenger = messenger;
    this.quorum = quorum;
    this.register = register;
    this.ballot = ballot;
    this.deadlineNanos = deadlineNanos;
    this.listener = listener;
    this.pages = new Page[quorum.size()];
  }

  /** Throws {@link Refusal}, having sent nothing, if too few replicas are alive. */
  public void start(
      long epoch, Collection<Key> reads, List<RangeDelete> deletes, Patience patience) {
    long alive = quorum.requireAlive(messenger.view()) & quorum.helpful(0);
    header.setId(messenger.open(this)).setEpoch(epoch);
    Prepare.Builder prepare =
        Prepare.newBuilder()
            .setRegister(register.toByteString())
            .setMicros(ballot.micros())
            .setNonce(ballot.nonce());
    reads.forEach(key -> prepare.addKeys(key.toByteString()));
    deletes.forEach(delete -> prepare.addDeletes(delete.toMessage()));
    spares = new Spares(messenger, quorum, header.clone().setPrepare(prepare).build(), patience);
    awaited = spares.start(alive);
  }

  @Override
  public void onReply(int member, Reply reply) {
    int position = quorum.positionOf(member);
    if (position < 0 || (awaited & 1L << position) == 0) {
      return;
    }
    awaited &= ~(1L << position);
    if (reply.getVerdict() == Verdict.DONE) {
      onPage(position, reply.getPage());
      return;
    }
    cause = Miss.graver(cause, reply.getVerdict());
    awaited |= requireNonNull(spares).release();
    if (!quorum.isMetBy(promised | awaited)) {
      end();
      listener.onMissed(
          cause == Verdict.TOO_LARGE ? Miss.TOUCHES_TOO_MUCH : Miss.of(cause, shortfall()));
    }
  }

  private void onPage(int position, Page page) {
    RowSet found = RowSet.of(page.getRows());
    Register held = Register.of(found.find(register));
    if (!held.promised().equals(ballot)) {
      end();
      listener.onPreempted(held);
      return;
    }
    pages[position] = page;
    rows.add(found);
    proposals.put(held.latest().version(), held.latest());
    promised |= 1L << position;
    if (quorum.isMetBy(promised)) {
      end();
      requireNonNull(spares).dismiss();
      conclude();
    }
  }

  private void conclude() {
    Marks marks =
        CommonMarks.of(messenger, quorum, promised, pages, KeySpan.only(register), header);
    Proposal last = proposals.lastEntry().getValue();
    if (marks == null) {
      listener.onMissed(Miss.of(Verdict.PURGED, shortfall()));
    } else if (proposals.size() > 1 || !last.committed()) {
      listener.onUnfinished(last, marks);
    } else {
      listener.onPromised(RowSet.merge(rows), marks.at(register.token()), last.ballot());
    }
  }

  @Override
  public void onTick(long nowNanos) {
    if (awaited != 0 && nowNanos - deadlineNanos >= 0) {
      end();
      listener.onMissed(Miss.timeout(shortfall()));
    }
    awaited |= awaited == 0 ? 0 : requireNonNull(spares).releaseIfSlow(awaited, nowNanos);
    for (long left = awaited; left != 0; left &= left - 1) {
      int member = quorum.member(Long.numberOfTrailingZeros(left));
      if (!messenger.view().isAlive(member)) {
        onReply(member, Replies.of(header.getId(), Verdict.LOST));
      }
    }
  }

  private String shortfall() {
    return quorum.describe(promised, "answered", "no answer from");
  }

  private void end() {
    awaited = 0;
    messenger.close(header.getId());
  }
}
