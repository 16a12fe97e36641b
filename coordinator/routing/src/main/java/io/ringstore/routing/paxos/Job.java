package io.ringstore.routing.paxos;

import io.ringstore.model.paxos.LinearWrite;
import io.ringstore.routing.quorum.Miss;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Result;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A request that waits for a round. Its proposer's loop owns it, and calls its listener there. */
public final class Job {
  /** Hears how a job ended, once. */
  public interface Listener {
    void onAnswer(Result answer);

    void onMissed(Miss miss);
  }

  /** An ordinary read of the table's quorum, which a round runs while nothing else can commit. */
  public interface Reader {
    /** Gives {@code done} what it finds live at {@code nowMicros}, or its failure. */
    void read(long nowMicros, Consumer<Result> done);
  }

  final @Nullable LinearWrite write;
  final @Nullable Reader reader;
  final long deadlineNanos;
  private final Listener listener;

  /** Whether a proposal has held it. Unless a later round tells more, that may have been chosen. */
  boolean proposed;

  private Job(
      @Nullable LinearWrite write, @Nullable Reader reader, long deadlineNanos, Listener listener) {
    this.write = write;
    this.reader = reader;
    this.deadlineNanos = deadlineNanos;
    this.listener = listener;
  }

  public static Job writing(LinearWrite write, long deadlineNanos, Listener listener) {
    return new Job(write, null, deadlineNanos, listener);
  }

  public static Job reading(Reader reader, long deadlineNanos, Listener listener) {
    return new Job(null, reader, deadlineNanos, listener);
  }

  void answer(Result answer) {
    listener.onAnswer(answer);
  }

  /** The round's own idea of the outcome does not count: it may not have held this job. */
  void miss(Failure cause, boolean mayPass) {
    Outcome outcome = proposed ? Outcome.OUTCOME_UNKNOWN : Outcome.NOT_APPLIED;
    listener.onMissed(new Miss(cause.toBuilder().setOutcome(outcome).build(), mayPass));
  }
}
