package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.checker.Action;
import io.ringstore.checker.Answer;
import io.ringstore.checker.Change;
import io.ringstore.checker.CheckedTable;
import io.ringstore.checker.Guard;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.v1.Call;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Result;
import io.ringstore.v1.TruncateTableRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Interleavings that break a careless Paxos. Each test's history must also be linearizable. */
class LinearizableScenariosTest extends WithOrderedTable {
  @AfterEach
  void checkTheHistory() {
    clients.check();
  }

  @Test
  void deletesInsertsAndReadsRaceOverSkewedClocksDuringAJoin() {
    fill(60);
    skewClocks();
    cluster.await(operator.ask(plans -> plans.throttle(20_000)));
    cluster.await(operator.join("dc1", 0));

    int races = 0;
    for (; races < 20 || !cluster.isAtRest(); races++) {
      List<Action> actions =
          List.of(insert(races), Action.Write.of(new Change.DeleteRow(0)), insert(-races), READ);
      List<CompletableFuture<Result>> results = new ArrayList<>();
      for (int i = 0; i < actions.size(); i++) {
        results.add(clients.send(1 + (races + i) % 4, races % 4, actions.get(i)));
      }
      results.forEach(cluster::await);
    }

    assertThat(cluster.members()).hasSize(4);
    assertThat(clients.answers()).isGreaterThan(3L * races);
  }

  @Test
  void aThousandAddsWithRepliesDroppedCountAThousand() {
    cluster.network.dropReply =
        message -> isOfARound(message.request()) && cluster.timeline.chance(0.2);
    List<Long> sums = new ArrayList<>();
    for (int i = 0; i < 1_000; i++) {
      int id = i;
      cluster.timeline.after(
          i * 20L * Timeline.MILLIS,
          () -> {
            Call.Builder call = OrderedClients.TABLE.call(9, INCREMENT);
            call.getMutateBuilder()
                .setRequestId("add" + id)
                .setStampMicros(cluster.timeline.wallMicros());
            addUntilHeard(call, 1 + id % 3, sums);
          });
    }
    cluster.await("every add to be answered", 120, () -> sums.size() == 1_000);
    cluster.network.heal();

    assertThat(sums.stream().sorted().toList())
        .isEqualTo(LongStream.rangeClosed(1, 1_000).boxed().toList());
    assertThat(CheckedTable.answer(cluster.call(1, OrderedClients.TABLE.call(9, READ).build())))
        .isEqualTo(found(1_000));
  }

  @Test
  void aWriteThatMayPrecedeATruncationIsNotAppliedAfterIt() {
    cluster.network.drop = message -> message.request().hasWrite();
    CompletableFuture<Result> result = new CompletableFuture<>();
    cluster.send(
        1,
        OrderedClients.TABLE.call(9, INCREMENT).setTimeoutMillis(20_000).build(),
        result::complete);
    cluster.await(cluster.node(1).process.loop.pause(500 * Timeline.MILLIS));
    cluster.change(
        Command.newBuilder()
            .setTruncateTable(
                TruncateTableRequest.newBuilder().setName(OrderedClients.TABLE.name())));
    cluster.network.heal();

    assertThat(cluster.await(result).getFailure().getOutcome()).isEqualTo(Outcome.OUTCOME_UNKNOWN);
    assertThat(CheckedTable.answer(cluster.call(1, OrderedClients.TABLE.call(9, READ).build())))
        .isEqualTo(NOTHING);
  }

  /** A third of the answers never reach the client, which then asks the next node. */
  private void addUntilHeard(Call.Builder call, int coordinator, List<Long> sums) {
    cluster.send(
        coordinator,
        call.build(),
        result -> {
          if (result.hasMutate() && cluster.timeline.chance(0.67)) {
            sums.addAll(((Answer.Applied) CheckedTable.answer(result)).sums());
          } else {
            call.getMutateBuilder().setRetry(true);
            addUntilHeard(call, 1 + coordinator % 3, sums);
          }
        });
  }

  @Test
  void aProposalThatOnlyAAcceptedStaysUnseenOnceAReadHasMissedIt() {
    cluster.network.drop = message -> message.request().hasAccept();
    assertThat(cluster.await(clients.send(1, 0, insert(7))).getFailure().getOutcome())
        .isEqualTo(Outcome.OUTCOME_UNKNOWN);
    cluster.stop(1);
    cluster.network.heal();

    assertThat(clients.ask(2, 0, READ)).isEqualTo(NOTHING);
    cluster.startAll();
    cluster.stop(3);

    assertThat(clients.ask(1, 0, READ)).isEqualTo(NOTHING);
    assertThat(clients.ask(1, 0, insert(8))).isEqualTo(APPLIED);
  }

  @Test
  void aPromiseMovesWithItsRange() {
    List<Request> low = new ArrayList<>();
    cluster.network.drop = message -> message.request().hasAccept() && low.add(message.request());
    cluster.await(clients.send(3, 0, insert(3)));
    // A and B promise a higher ballot, whose coordinator never hears of it.
    cluster.network.drop = message -> message.request().hasPrepare() && message.to() == 3;
    cluster.network.dropReply = message -> message.request().hasPrepare();
    cluster.await(clients.send(1, 0, insert(5)));
    cluster.network.heal();
    IntStream.range(0, 3).forEach(i -> cluster.await(operator.join("dc1", 0)));
    cluster.awaitRest();
    cluster.await(operator.start(Operator.decommission(1, 2, 3)));
    cluster.awaitRest();

    for (int replica = 4; replica <= 6; replica++) {
      assertThat(deliverLate(replica, low.get(low.size() - 1))).isEqualTo(Verdict.PREEMPTED);
    }

    for (int node = 4; node <= 6; node++) {
      clients.ask(node, 0, insert(node));
      clients.ask(node, 0, READ);
    }
  }

  @Test
  void aLowBallotIsRefusedAfterItsPartitionIsPurged() {
    use(3, 3, SimCluster.HEALING);
    List<Request> late = new ArrayList<>();
    cluster.network.drop =
        message ->
            isOfARound(message.request()) && late.add(message.request()) && message.to() == 3;
    clients.ask(1, 0, insert(7));
    cluster.timeline.runFor(20 * Timeline.MILLIS);
    cluster.network.heal();
    clients.ask(2, 0, Action.Write.of(new Change.DeletePartition()));
    assertThat(cluster.load(2).getNotes()).isPositive();
    cluster.await("the purge", 60, () -> cluster.isSettled(clients.schema()));

    assertThat(late).anyMatch(Request::hasAccept).anyMatch(Request::hasWrite);
    for (int replica = 1; replica <= 3; replica++) {
      for (Request request : late) {
        assertThat(deliverLate(replica, request)).isNotEqualTo(Verdict.DONE);
      }
      assertThat(cluster.load(replica).getNotes()).isZero();
    }
    assertThat(clients.ask(3, 0, READ)).isEqualTo(NOTHING);
  }

  @Test
  void nobodyStarvesOnAHotPartitionWhateverTheirClocks() {
    use(5, 3, SimCluster.NO_HEALING);
    skewClocks();
    int[] adds = new int[cluster.nodes.size()];
    List<Result> failures = new ArrayList<>();
    for (SimNode node : cluster.nodes) {
      for (int client = 0; client < 4; client++) {
        keepAdding(
            node.number,
            result -> {
              if (result.hasMutate()) {
                adds[node.number - 1]++;
              } else {
                failures.add(result);
              }
            });
      }
    }

    cluster.timeline.runFor(5 * Timeline.SECONDS);

    assertThat(failures).isEmpty();
    int fairShare = Arrays.stream(adds).sum() / adds.length;
    assertThat(Arrays.stream(adds).min().orElseThrow())
        .as("the fewest of %s", Arrays.toString(adds))
        .isGreaterThan(fairShare / 4);
  }

  private void keepAdding(int coordinator, Consumer<Result> each) {
    cluster.send(
        coordinator,
        OrderedClients.TABLE.call(9, INCREMENT).build(),
        each.andThen(result -> keepAdding(coordinator, each)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatAFastClockSawExpiredASlowOneNeverSeesLive(boolean byCondition) {
    skewClocks();
    clients.ask(2, 0, Action.Write.of(new Change.Put(0, 7, 2)));
    Action look =
        byCondition
            ? Action.Write.when(new Guard(0, Guard.Test.EQUAL, 0), new Change.DeleteRow(1))
            : READ;
    Answer gone = byCondition ? new Answer.Unmet(0, Map.of()) : NOTHING;
    assertThat(clients.ask(3, 0, look)).isNotEqualTo(gone);
    cluster.timeline.runFor(1_500 * Timeline.MILLIS);

    for (int looks = 0; !clients.ask(3, 0, look).equals(gone); looks++) {
      assertThat(looks).isLessThan(200);
      cluster.timeline.runFor(10 * Timeline.MILLIS);
    }

    cluster.node(3).crash();
    assertThat(clients.ask(1, 0, READ)).isEqualTo(NOTHING);
    assertThat(clients.ask(1, 0, insert(8))).isEqualTo(APPLIED);
  }

  @Test
  void aTableWithAHomeWorksWhileTheOtherDataCentreIsCutOff() {
    List<String> places = IntStream.range(0, 6).mapToObj(i -> "dc" + (1 + i / 3) + "/r").toList();
    cluster = new SimCluster(new Timeline(1), places, 3, 2, SimCluster.HEALING);
    clients = new OrderedClients(cluster, "dc1");
    assertThat(clients.ask(4, 0, insert(1))).isEqualTo(APPLIED);
    cluster.network.drop = message -> (message.from() <= 3) != (message.to() <= 3);
    cluster.stop(3);

    clients.ask(1, 0, INCREMENT);
    assertThat(clients.ask(2, 0, READ)).isEqualTo(found(2));
    assertThat(cluster.await(clients.send(4, 0, READ)).hasFailure()).isTrue();
    assertThat(cluster.await(clients.send(5, 0, insert(9))).hasFailure()).isTrue();

    cluster.network.heal();
    cluster.startAll();
    assertThat(clients.ask(6, 0, READ)).isEqualTo(found(2));
    cluster.await("both to agree", 60, () -> cluster.isSettled(clients.schema()));

    assertThatThrownBy(
            () -> cluster.await(new Operator(cluster).start(Operator.replicate(Map.of("dc2", 3)))))
        .hasMessageContaining("has its home in data centre 'dc1'");
  }

  /** Node 1 is the slowest and node 3 the fastest, and all are still trusted. */
  private void skewClocks() {
    cluster.node(1).skewMicros = -110_000;
    cluster.node(3).skewMicros = 110_000;
  }
}
