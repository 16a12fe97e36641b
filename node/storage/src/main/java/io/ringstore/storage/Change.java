package io.ringstore.storage;

import static com.google.common.base.Preconditions.checkArgument;

import io.ringstore.model.paxos.Ballot;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RowSet;
import io.ringstore.peer.v1.Verdict;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Rows of one table on their way into a store. */
public final class Change {
  /** Where the rows come from, which decides when they are refused. */
  public sealed interface Origin {}

  /** A new write, refused if its stamp is sealed. */
  public record NewWrite(long stamp) implements Origin {}

  /** A register with a proposal, refused if its ballot is sealed or a later one was promised. */
  public record Proposed(Ballot ballot) implements Origin {}

  /** Rows of another replica, refused if this one has purged beyond the marks they were read at. */
  public record Copied(Marks marks) implements Origin {}

  /** Empty rows, to have the stored ones tidied and freed, and purged range deletes to remove. */
  record Swept(long expiredMicros) implements Origin {}

  final RowSet rows;
  final Origin origin;
  final long epoch;
  final long size;
  final Executor replyOn;
  final Consumer<Verdict> reply;

  /** Set by the writer, and handed over through {@code replyOn}. */
  Verdict verdict = Verdict.FAILED;

  /** {@code rows} is not empty. {@code reply} runs once, on {@code replyOn}, after any sync. */
  public Change(RowSet rows, Origin origin, long epoch, Executor replyOn, Consumer<Verdict> reply) {
    checkArgument(!rows.isEmpty(), "a change needs rows");
    this.rows = rows;
    this.origin = origin;
    this.epoch = epoch;
    this.size = rows.size();
    this.replyOn = replyOn;
    this.reply = reply;
  }
}
