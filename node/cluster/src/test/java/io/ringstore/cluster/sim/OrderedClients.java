package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.checker.Action;
import io.ringstore.checker.Answer;
import io.ringstore.checker.Change;
import io.ringstore.checker.CheckedTable;
import io.ringstore.checker.PartitionHistory;
import io.ringstore.checker.RandomActions;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Command;
import io.ringstore.v1.Call;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Creates a linearizable table, acts as its clients, and records what they are told. */
final class OrderedClients {
  static final CheckedTable TABLE = new CheckedTable("sim.ordered");

  private static final int PARTITIONS = 4;
  private static final int ATTEMPTS = 4;

  private final SimCluster cluster;
  private final Timeline timeline;
  private final Connection connection;
  private final List<PartitionHistory> histories = new ArrayList<>();
  private final List<RandomActions> actions = new ArrayList<>();
  private int lastId;

  /** {@code homeDc} may be empty. */
  OrderedClients(SimCluster cluster, String homeDc) {
    this.cluster = cluster;
    this.timeline = cluster.timeline;
    this.connection = new Connection(cluster);
    cluster.change(
        Command.newBuilder()
            .setCreateTable(
                CreateTableRequest.newBuilder().setTable(TABLE.definition().setHomeDc(homeDc))));
    for (int partition = 0; partition < PARTITIONS; partition++) {
      histories.add(new PartitionHistory("partition " + partition, timeline::wallMicros));
      actions.add(new RandomActions(timeline.random));
    }
  }

  TableSchema schema() {
    return cluster.metadata().table(TABLE.name());
  }

  /** Requests come in bursts that contend, and leave time between them for a purge. */
  void schedule(int bursts, long nanos) {
    for (int i = 0; i < bursts; i++) {
      int partition = timeline.chance(0.4) ? 0 : timeline.random.nextInt(PARTITIONS);
      long at = timeline.between(0, nanos);
      long spread = (timeline.chance(0.6) ? 15 : 300) * Timeline.MILLIS;
      for (long count = timeline.between(1, 7); count > 0; count--) {
        timeline.after(at + timeline.between(0, spread), () -> act(partition));
      }
    }
  }

  /** One attempt, with no request id, through the given node. */
  @CanIgnoreReturnValue
  CompletableFuture<Result> send(int coordinator, int partition, Action action) {
    PartitionHistory.Entry entry = histories.get(partition).begin(action);
    CompletableFuture<Result> done = new CompletableFuture<>();
    connection.call(
        coordinator,
        TABLE.call(partition, action).build(),
        result -> {
          record(entry, result, false);
          done.complete(result);
        });
    return done;
  }

  /** Expects the request to succeed. */
  @CanIgnoreReturnValue
  Answer ask(int coordinator, int partition, Action action) {
    Result result = cluster.await(send(coordinator, partition, action));
    assertThat(isAnswer(result)).as("%s through node %s: %s", action, coordinator, result).isTrue();
    return CheckedTable.answer(result);
  }

  /** Expects each partition to be readable and writable. */
  void useEveryPartition() {
    List<SimNode> members = cluster.members();
    for (int partition = 0; partition < PARTITIONS; partition++) {
      Action all = new Action.Slice(false);
      for (Action action : List.of(all, actions.get(partition).write(), all)) {
        ask(members.get(timeline.random.nextInt(members.size())).number, partition, action);
      }
    }
  }

  void check() {
    histories.forEach(PartitionHistory::check);
  }

  long answers() {
    return histories.stream().mapToLong(PartitionHistory::answers).sum();
  }

  private void act(int partition) {
    PartitionHistory history = histories.get(partition);
    boolean write = timeline.chance(0.55) && !history.isCrowded();
    Action action = write ? actions.get(partition).write() : actions.get(partition).read();
    Call.Builder call = TABLE.call(partition, action);
    boolean named = write && timeline.chance(0.75);
    if (named) {
      call.getMutateBuilder().setRequestId("w" + ++lastId).setStampMicros(timeline.wallMicros());
    }
    attempt(call, history.begin(action), named ? ATTEMPTS : 1);
    if (action instanceof Action.Write written) {
      watch(partition, written.changes());
    }
  }

  /** Reads where a careless read would show: during a commit of two rows, and around an expiry. */
  private void watch(int partition, List<Change> changes) {
    List<Integer> rows = new ArrayList<>();
    for (Change change : changes) {
      if (change instanceof Change.Add add) {
        rows.add(add.row());
      } else if (change instanceof Change.Put put) {
        rows.add(put.row());
        long expiry = put.ttlSeconds() * Timeline.SECONDS;
        if (expiry > 0) {
          timeline.after(
              expiry + timeline.between(-80, 80) * Timeline.MILLIS,
              () -> readInTurn(partition, List.of(put.row()), 4));
        }
      }
    }
    if (rows.size() > 1) {
      timeline.after(
          timeline.between(5, 12) * Timeline.MILLIS, () -> readInTurn(partition, rows, 4));
    }
  }

  private void readInTurn(int partition, List<Integer> rows, int reads) {
    if (reads > 0) {
      Action get = new Action.Get(rows.get(reads % rows.size()));
      PartitionHistory.Entry entry = histories.get(partition).begin(get);
      connection.call(
          TABLE.call(partition, get).build(),
          result -> {
            record(entry, result, false);
            readInTurn(partition, rows, reads - 1);
          });
    }
  }

  /** Retries through any node, and now and then repeats a write that has had its answer. */
  private void attempt(Call.Builder call, PartitionHistory.Entry entry, int attempts) {
    connection.call(
        call.build(),
        result -> {
          boolean earlier = call.getMutate().getRetry();
          if (attempts == 1 || (isAnswer(result) && timeline.chance(0.9))) {
            record(entry, result, earlier);
            return;
          }
          record(entry, result, true);
          boolean maybeApplied = earlier || result.getFailure().getOutcome() != Outcome.NOT_APPLIED;
          timeline.after(
              timeline.between(
                  0, timeline.chance(0.8) ? 50 * Timeline.MILLIS : 3 * Timeline.SECONDS),
              () -> {
                call.getMutateBuilder().setRetry(maybeApplied);
                if (!maybeApplied) {
                  call.getMutateBuilder().setStampMicros(timeline.wallMicros());
                }
                attempt(call, entry, attempts - 1);
              });
        });
  }

  /** {@code otherAttempts} may have been applied, or may yet be. */
  private static void record(PartitionHistory.Entry entry, Result result, boolean otherAttempts) {
    assertThat(result.getFailure().getReason())
        .as("%s", result)
        .isNotIn(Reason.INTERNAL, Reason.INVALID_REQUEST, Reason.REQUEST_ID_REUSED);
    if (isAnswer(result)) {
      entry.answered(CheckedTable.answer(result));
    } else if (!otherAttempts && result.getFailure().getOutcome() == Outcome.NOT_APPLIED) {
      entry.notApplied();
    }
  }

  private static boolean isAnswer(Result result) {
    return result.hasMutate() || result.hasGet() || result.hasPage();
  }
}
