package io.ringstore.routing;

import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.paxos.LinearWrite;
import io.ringstore.model.request.Mutation;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.HeatSample;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Write;
import io.ringstore.routing.paxos.Job;
import io.ringstore.routing.quorum.Quorum;
import io.ringstore.routing.quorum.WriteRound;
import io.ringstore.routing.time.ClusterClock;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.util.ArrayList;
import java.util.List;

/** Stamps a mutation once, and writes it at its consistency level or has a round decide it. */
final class MutateTask extends Task implements WriteRound.Listener {
  private final MutateRequest request;
  private long stamp;

  MutateTask(Coordinator coordinator, MutateRequest request) {
    super(coordinator);
    this.request = request;
    this.maybeApplied = request.getRetry();
  }

  @Override
  void attempt(Metadata metadata) {
    Limits.check("the mutation", request.getSerializedSize(), Limits.MUTATION_BYTES, "bytes");
    TableSchema table = metadata.table(request.getTable());
    Key partition = table.keys().partition(request.getPartitionKeyList());
    if (stamp == 0) {
      stamp = stamp(coordinator.clock);
    }
    if (!enter(table, partition, HeatSample.Kind.WRITE)) {
      return;
    }
    if (table.isLinearizable()) {
      requireOwnQuorum(table, request.getConsistency());
      LinearWrite write = LinearWrite.of(table, partition, request, stamp, coordinator.random);
      propose(partition, (owner, listener) -> Job.writing(write, deadlineNanos, listener));
      return;
    }
    RowSet rows = Mutation.compile(table, partition, request, stamp);
    Quorum quorum =
        Quorum.forWrite(
            request.getConsistency(),
            metadata.shift(table),
            metadata.ranges().indexOf(partition.token()),
            metadata,
            coordinator.view.self());
    if (rows.isEmpty()) {
      onStored(); // It deletes only ranges that can hold no key.
      return;
    }
    List<Key> keys = new ArrayList<>(rows.rows().size());
    for (KeyedRow row : rows.rows()) {
      keys.add(row.key());
    }
    WriteRound.start(
        coordinator.messenger,
        quorum,
        Request.newBuilder()
            .setEpoch(metadata.epoch())
            .setWrite(Write.newBuilder().setRows(rows.toMessage()).setStampMicros(stamp)),
        keys,
        coordinator.missedWrites,
        deadlineNanos,
        this);
  }

  @Override
  public void onStored() {
    finish(
        Result.newBuilder()
            .setMutate(MutateResponse.newBuilder().setStampMicros(stamp).setApplied(true)));
  }

  private long stamp(ClusterClock clock) {
    long now = clock.trustedNow();
    if (now == 0) {
      throw new Refusal(
          Reason.CLOCK_SKEW,
          "this node's clock is out of line with its peers', so it takes no writes; use another node, and fix the clock");
    }
    long timestamp = request.getTimestampMicros();
    if (request.hasTimestampMicros()
        && (timestamp <= 0 || timestamp > now + Limits.CLOCK_BOUND_MICROS)) {
      throw new Refusal(
          Reason.INVALID_REQUEST,
          "timestamp %d is not a past time in microseconds since 1970; now is %d",
          timestamp,
          now);
    }
    long given = request.getStampMicros();
    if (given == 0) {
      if (request.getRetry()) {
        throw new Refusal(Reason.INVALID_REQUEST, "a retry needs the stamp of the first attempt");
      }
      return clock.stamp(now);
    }
    long earliest = request.getRetry() ? 1 : now - Limits.CLOCK_BOUND_MICROS;
    if (given < earliest || given > now + Limits.CLOCK_BOUND_MICROS) {
      throw new Refusal(
          Reason.STAMP_OUT_OF_RANGE,
          "stamp %d is more than %d ms from the cluster's time, %d microseconds since 1970",
          given,
          Limits.CLOCK_BOUND_MICROS / 1000,
          now);
    }
    clock.observe(given, now);
    return given;
  }
}
