package io.ringstore.routing.quorum;

import static java.util.Objects.requireNonNull;

import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RowSet;
import io.ringstore.peer.v1.Page;
import io.ringstore.peer.v1.Read;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Conversation;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.peer.Replies;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Settles a read whose replicas disagree: merges their pages, and stores the result on enough of
 * them to meet the level before it answers. Not thread-safe: its loop owns it.
 */
final class WriteBack implements Conversation {
  private final Messenger messenger;
  private final Quorum quorum;
  private final long sources;
  private final long epoch;
  private final long deadlineNanos;
  private final ReadRound.Listener listener;
  private Found merged = new Found(RowSet.EMPTY, null);
  private long id;
  private long awaited;
  private long holders;
  private long tried;
  private Marks readAt = Marks.NONE;
  private boolean ended;

  WriteBack(
      Messenger messenger,
      Quorum quorum,
      long sources,
      long epoch,
      long deadlineNanos,
      ReadRound.Listener listener) {
    this.messenger = messenger;
    this.quorum = quorum;
    this.sources = sources;
    this.epoch = epoch;
    this.deadlineNanos = deadlineNanos;
    this.listener = listener;
  }

  void start(Read read, @Nullable Page[] pages) {
    Key from = Key.of(read.getFrom());
    KeySpan span =
        read.getTo().isEmpty() ? KeySpan.only(from) : new KeySpan(from, Key.of(read.getTo()));
    Map<Integer, Found> found = new TreeMap<>();
    Key cut = null;
    for (long left = sources; left != 0; left &= left - 1) {
      int position = Long.numberOfTrailingZeros(left);
      Found page = Found.of(requireNonNull(pages[position]));
      found.put(position, page);
      // Past the nearest cut, some replica has not spoken, and might hold a delete.
      if (page.cut() != null) {
        span = span.upTo(page.cut(), read.getReverse());
        cut = read.getReverse() ? span.from() : span.to();
      }
    }
    id = messenger.open(this);
    Marks marks = CommonMarks.of(messenger, quorum, sources, pages, span, request());
    if (marks == null) {
      miss(Miss.of(Verdict.PURGED, shortfall()));
      return;
    }
    RowSet all = RowSet.EMPTY;
    for (Found page : found.values()) {
      all = all.merge(page.rows().within(span));
    }
    merged = new Found(all, cut);
    readAt = marks;
    for (Map.Entry<Integer, Found> source : found.entrySet()) {
      copyTo(source.getKey(), all.without(source.getValue().rows().within(span).hashes()));
    }
    answerIfHeld();
  }

  private void copyTo(int position, RowSet missing) {
    tried |= 1L << position;
    if (missing.isEmpty()) {
      holders |= 1L << position;
      return;
    }
    awaited |= 1L << position;

    messenger.send(quorum.member(position), request().setCopy(missing.toCopy(readAt)).build());
  }

  @Override
  public void onReply(int member, Reply reply) {
    int position = quorum.positionOf(member);
    if (ended || position < 0 || (awaited & 1L << position) == 0) {
      return;
    }
    awaited &= ~(1L << position);
    if (reply.getVerdict() == Verdict.DONE) {
      holders |= 1L << position;
      answerIfHeld();
      return;
    }
    // A replica with a full or failed disk still reads. Any other that stores the rows will do.
    for (int spare = 0; spare < quorum.size() && !quorum.isMetBy(holders | awaited); spare++) {
      if ((quorum.helpful(holders | awaited) & ~tried & 1L << spare) != 0) {
        copyTo(spare, merged.rows());
      }
    }
    if (!quorum.isMetBy(holders | awaited)) {
      // Another round can choose other replicas.
      messenger.noteSlow(member);
      miss(new Miss(Miss.of(reply.getVerdict(), shortfall()).failure(), true));
    }
  }

  @Override
  public void onTick(long nowNanos) {
    if (!ended && nowNanos - deadlineNanos >= 0) {
      miss(Miss.timeout(shortfall()));
    }
    for (long left = awaited; left != 0; left &= left - 1) {
      int member = quorum.member(Long.numberOfTrailingZeros(left));
      if (!messenger.view().isAlive(member)) {
        onReply(member, Replies.of(id, Verdict.LOST));
      }
    }
  }

  private void answerIfHeld() {
    if (quorum.isMetBy(holders)) {
      end();
      listener.onFound(merged);
    }
  }

  private void miss(Miss miss) {
    end();
    listener.onMissed(miss);
  }

  private void end() {
    ended = true;
    messenger.close(id);
  }

  private Request.Builder request() {
    return Request.newBuilder().setId(id).setEpoch(epoch);
  }

  private String shortfall() {
    return quorum.describe(holders, "hold the latest rows", "behind");
  }
}
