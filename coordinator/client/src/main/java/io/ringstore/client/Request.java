package io.ringstore.client;

import com.google.protobuf.MessageLite;
import io.netty.util.concurrent.EventExecutor;
import io.ringstore.v1.Call;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Result;
import io.ringstore.v1.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One read or write with the state of its attempts. It is also the caller's future, which saves an
 * allocation. Once submitted, only the event loop touches its fields.
 */
abstract class Request<T> extends LoopFuture<T> {
  final String table;

  /** Empty if any node will do. */
  final List<Value> partitionKey;

  final boolean localOnly;
  final int bytes;
  private final boolean oneReplica;

  long deadlineNanos;
  int attempts;

  /** The call whose failure counts. An overtaken call can only succeed. */
  long currentCall;

  /** The nodes that failed it since it last ran out of nodes. */
  List<Link> avoided = List.of();

  /** When it may next be sent, while it is in the dispatcher's waiting queue. */
  long readyNanos;

  /** The most telling failure so far. */
  @Nullable Failure failure;

  /** Whether the dispatcher is done with it. The caller can complete the future sooner. */
  boolean settled;

  Request(
      EventExecutor loop,
      MessageLite message,
      String table,
      List<Value> partitionKey,
      Consistency consistency) {
    super(loop);
    this.table = table;
    this.partitionKey = partitionKey;
    this.localOnly =
        consistency == Consistency.LOCAL_ONE || consistency == Consistency.LOCAL_QUORUM;
    this.oneReplica = consistency == Consistency.ONE || consistency == Consistency.LOCAL_ONE;
    this.bytes = message.getSerializedSize();
  }

  /** Puts the next attempt's message into a call. */
  abstract void fill(Call.Builder call);

  /** The response in a result, or null if it holds none of this request's kind. */
  abstract @Nullable T response(Result result);

  /** Whether a linearizable table answers it without a round. */
  boolean mayBeStale() {
    return oneReplica;
  }

  /** Returns false if it cannot be sent until the cluster's time is known. */
  boolean prepare(StampClock clock, long nowNanos) {
    return true;
  }

  /** Records that an attempt may have been carried out. */
  void markInDoubt() {}

  /** Reacts to a node's refusal of the stamp. Returns whether another attempt can succeed. */
  boolean correctStamp(StampClock clock) {
    return false;
  }

  /** What the caller is told when {@code last} ends the request. */
  RingstoreException exception(Failure last) {
    return new RingstoreException(last.toBuilder().setOutcome(Outcome.NOT_APPLIED).build());
  }
}
