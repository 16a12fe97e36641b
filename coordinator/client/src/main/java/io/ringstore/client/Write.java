package io.ringstore.client;

import io.netty.util.concurrent.EventExecutor;
import io.ringstore.v1.Call;
import io.ringstore.v1.Failure;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import org.jspecify.annotations.Nullable;

/**
 * A mutation. Its stamp, or in a linearizable table its id, is what makes it safe to send again:
 * every copy is the same write.
 */
final class Write extends Request<MutateResponse> {
  /** Empty if it has none. */
  final String requestId;

  private final MutateRequest message;
  private volatile long stampMicros;

  /** Null until stamped, and for good if the caller chose the stamp. */
  private StampClock.@Nullable Stamp issued;

  private boolean inDoubt;

  /** Whether a node should take the stamp although it has aged. */
  private boolean retry;

  Write(EventExecutor loop, MutateRequest message, String requestId) {
    super(
        loop, message, message.getTable(), message.getPartitionKeyList(), message.getConsistency());
    this.message = message;
    this.requestId = requestId;
    this.stampMicros = message.getStampMicros();
    this.retry = message.getRetry() && stampMicros != 0;
    this.inDoubt = retry;
  }

  /**
   * Whether the client should name this write. A caller's own retry gets no id: a fresh one would
   * make it a second write, where a node refuses one with none.
   */
  static boolean needsId(MutateRequest message, Routes routes) {
    if (!message.getRequestId().isEmpty()
        || (message.getRetry() && message.getStampMicros() != 0)) {
      return false;
    }
    boolean decided = message.getConditionsCount() > 0;
    for (int i = 0; i < message.getOperationsCount(); i++) {
      decided |= message.getOperations(i).hasAdd();
    }
    return decided || !routes.isOrdinary(message.getTable());
  }

  /** Any thread may ask. After a cancel, 0 means that no attempt was sent, and none will be. */
  long stampMicros() {
    return stampMicros;
  }

  @Override
  boolean mayBeStale() {
    return false;
  }

  @Override
  boolean prepare(StampClock clock, long nowNanos) {
    if (stampMicros == 0 && clock.isSet()) {
      issued = clock.next(nowNanos);
      stampMicros = issued.micros();
    }
    // A caller that has cancelled meanwhile may have seen no stamp, so none may leave.
    return stampMicros != 0 && !isDone();
  }

  @Override
  void fill(Call.Builder call) {
    call.setMutate(
        message.toBuilder()
            .setStampMicros(stampMicros)
            .setRetry(retry)
            .setRequestId(requestId)
            .build());
  }

  @Override
  @Nullable MutateResponse response(Result result) {
    return result.hasMutate() ? result.getMutate() : null;
  }

  @Override
  void markInDoubt() {
    inDoubt = true;
    retry = true;
  }

  @Override
  boolean correctStamp(StampClock clock) {
    if (issued == null) {
      return false;
    }
    clock.stepBackFrom(issued);
    // A stamp that may be stored somewhere must never change. One that is ahead of this node's
    // clock stays too: a lower one could lose to this client's earlier writes.
    if (inDoubt) {
      return true;
    }
    if (clock.wasBehind(issued)) {
      issued = clock.corrected(issued);
      stampMicros = issued.micros();
    } else if (clock.hasPassed(issued)) {
      retry = true;
    }
    return true;
  }

  @Override
  RingstoreException exception(Failure last) {
    // These are the partition's verdict on the id, and so on every copy.
    boolean verdict =
        last.getReason() == Reason.OVERFLOW || last.getReason() == Reason.REQUEST_ID_REUSED;
    Outcome outcome = inDoubt && !verdict ? Outcome.OUTCOME_UNKNOWN : Outcome.NOT_APPLIED;
    return new RingstoreException(
        last.toBuilder().setOutcome(outcome).build(), stampMicros, requestId);
  }
}
