package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import io.ringstore.cluster.member.Retirement;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.v1.AlterTableRequest;
import io.ringstore.v1.Availability;
import io.ringstore.v1.Call;
import io.ringstore.v1.Column;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Result;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Interleavings that lose or revive rows while ranges move. Nodes 1, 2 and 3 are A, B and C. */
class TopologyScenariosTest extends WithOperator {
  @Test
  void noReadMissesARowWhileSixNodesJoinSlowly() {
    fill(60);
    cluster.await(operator.ask(plans -> plans.throttle(5_000)));
    IntStream.range(0, 6).forEach(i -> operator.join("dc1", 0));
    cluster.await(
        "one plan for all", 5, () -> cluster.metadata().state().getPlan().getTokensCount() == 6);

    int reads = 0;
    for (; !cluster.isAtRest(); reads++) {
      QueryRequest.Builder query =
          Calls.query(reads % 60)
              .setConsistency(reads % 2 == 0 ? Consistency.QUORUM : Consistency.ONE);
      assertThat(cluster.query(1 + reads % 9, query)).containsExactly("0=" + reads % 60);
    }

    assertThat(reads).isGreaterThan(60);
    assertHolds(60, 3);
  }

  @Test
  void aWriteDelayedPastAJoinIsSeenByEveryQuorumOrFails() {
    cluster.network.hold = message -> message.request().hasWrite();
    List<CompletableFuture<Result>> writes = new ArrayList<>();
    for (int partition = 0; partition < 20; partition++) {
      writes.add(new CompletableFuture<>());
      cluster.send(
          1,
          Call.newBuilder()
              .setTimeoutMillis(30_000)
              .setMutate(Calls.put(partition, 0, partition))
              .build(),
          writes.get(partition)::complete);
    }
    cluster.await(operator.join("dc1", 0));
    cluster.awaitRest();

    cluster.network.release();

    writes.forEach(write -> assertThat(cluster.await(write).hasMutate()).isTrue());
    assertThat(cluster.network.releasedVerdicts).containsOnly(Verdict.STALE);
    cluster.stop(1);
    assertReadable(20, 4);
  }

  @Test
  void aReplacementGetsAWriteThatOnlyOneSurvivorHad() {
    cluster.stop(3);
    fill(10);
    cluster.startAll();
    destroy(1);
    cluster.await(operator.join("dc1", 1));
    cluster.awaitRest();

    cluster.stop(2);

    assertReadable(10, 3);
    assertThat(cluster.load(3).getRows()).isEqualTo(10);
  }

  @Test
  void writesGoOnWhileAReplacementIsFrozen() {
    fill(5);
    destroy(1);
    cluster.network.hold = message -> message.request().hasExchange();
    cluster.await(operator.join("dc1", 1));
    cluster.await("the copy to begin", 5, () -> cluster.network.heldCount() > 0);
    cluster.node(4).pause(20 * Timeline.SECONDS);

    IntStream.range(5, 20)
        .forEach(partition -> cluster.write(2, Calls.put(partition, 0, partition)));

    cluster.network.release();
    cluster.awaitRest();
    assertHolds(20, 3);
  }

  @Test
  void aRemovedNodeIsRefusedForGoodAndNoneOfItsDataArrives() {
    use(4, 3, SimCluster.HEALING);
    int partition = partitionOn(1);
    cluster.network.drop = message -> message.from() == 1 || message.to() == 1;
    cluster.write(1, Calls.put(partition, 0, 7).setConsistency(Consistency.ONE));
    cluster.stop(1);
    cluster.network.heal();
    cluster.timeline.runFor(4 * Timeline.SECONDS);
    cluster.await(operator.start(Operator.remove(1)));
    cluster.awaitRest();

    cluster.node(1).start();

    assertThat(cluster.await(cluster.node(1).process.node.retired())).isEqualTo(Retirement.REMOVED);
    assertThat(cluster.node(1).record.getRemoved()).isTrue();
    cluster.timeline.runFor(10 * Timeline.SECONDS);
    assertThat(cluster.query(2, Calls.query(partition).setConsistency(Consistency.ALL))).isEmpty();
  }

  static Stream<Arguments> killsAtEachStep() {
    return Stream.of(
            Request.KindCase.FETCH_SEALS,
            Request.KindCase.EXCHANGE,
            Request.KindCase.REPORT_MOVES,
            Request.KindCase.INSTALL_METADATA)
        .flatMap(
            step ->
                Stream.of(1, 2, 4)
                    .flatMap(
                        victim ->
                            Stream.of(true, false)
                                .map(returns -> Arguments.of(step, victim, returns))));
  }

  /** Node 1 drives the plan, node 2 is a source, and node 4 joins. */
  @ParameterizedTest
  @MethodSource("killsAtEachStep")
  void aPlanResumesOrCanBeCancelledAfterAKillAtAnyStep(
      Request.KindCase step, int victim, boolean returns) {
    fill(20);
    cluster.await(operator.join("dc1", 0));
    boolean[] reached = {false};
    cluster.network.drop =
        message -> {
          reached[0] |= message.request().getKindCase() == step;
          return false;
        };
    assertThat(cluster.timeline.runUntil(() -> reached[0], 10 * Timeline.SECONDS)).isTrue();
    cluster.stop(victim);

    assertReadable(20, 3);
    cluster.write(3, Calls.put(20, 0, 20));
    if (returns) {
      cluster.startAll();
    } else {
      cluster.node(victim).destroy();
      operator.finish();
    }

    cluster.awaitRest();
    assertReadable(21, 3);
  }

  @Test
  void aLargePartitionMovesInBoundedChunks() {
    cluster.change(
        Command.newBuilder()
            .setAlterTable(
                AlterTableRequest.newBuilder()
                    .setName(SimCluster.TABLE)
                    .addAddColumns(Column.newBuilder().setName("blob").setType("blob"))));
    Value large = Value.newBuilder().setBlobValue(ByteString.copyFrom(new byte[200 << 10])).build();
    IntStream.range(0, 1_024)
        .forEach(row -> cluster.write(2, Calls.put(0, Calls.row(row).putColumns("blob", large))));
    destroy(1);

    cluster.await(operator.join("dc1", 1));
    cluster.awaitRest();

    assertThat(cluster.load(4).getBytes())
        .isGreaterThan(200L << 20)
        .isEqualTo(cluster.load(2).getBytes());
    assertThat(cluster.network.largestReplyBytes).isLessThan(4 << 20);
  }

  @Test
  void rangesThatAreJoinedWithDifferentMarksAreLevelledSoThatEveryReplicaSweeps() {
    use(4, 3, SimCluster.HEALING);
    for (int partition = 0; partition < 8; partition++) {
      cluster.write(1, Calls.delete(partition, 0));
      cluster.awaitPurged();
    }
    cluster.await(operator.start(Operator.decommission(4)));
    Supplier<int[]> uneven =
        () -> cluster.node(1).process.store.ledger(cluster.table().id()).unevenlyMarked();

    cluster.await("ranges to be joined", 60, () -> uneven.get().length > 0);
    cluster.await("their marks to be level", 60, () -> uneven.get().length == 0);
  }

  @Test
  void aRowPurgedWhileItsRangeWasAwayStaysDeleted() {
    use(3, 3, SimCluster.HEALING);
    fill(20);
    cluster.await(operator.join("dc1", 0));
    cluster.awaitRest();
    assertThat(cluster.load(1).getRows()).isLessThan(20);
    IntStream.range(0, 20).forEach(partition -> cluster.write(2, Calls.delete(partition, 0)));
    cluster.awaitPurged();
    cluster.await(operator.start(Operator.decommission(4)));
    cluster.awaitRest();

    cluster.nodes.forEach(SimNode::crash);
    cluster.startAll();
    cluster.timeline.runFor(10 * Timeline.SECONDS);

    assertHolds(0, 3);
  }

  @ParameterizedTest
  @CsvSource({"5, 3", "3, 1", "1, 3"})
  void aWriteSurvivesAChangeOfReplication(int from, int to) {
    use(5, from, SimCluster.NO_HEALING);
    int[] replicas = replicasOf(0);
    // The quorum that has as few stayers as it can.
    int[] holders = Arrays.copyOfRange(replicas, (from - 1) / 2, from);
    cluster.network.drop =
        message -> message.request().hasWrite() && !Ints.contains(holders, message.to());
    cluster.write(holders[0], Calls.put(0, 0, 0));
    cluster.network.drop =
        message -> message.request().hasCopy(); // No handover: the plan alone must do it.

    cluster.await(operator.start(Operator.replicate(Map.of("dc1", to))));
    cluster.await("the plan", 10, () -> !cluster.metadata().state().hasPlan());

    assertThat(replicasOf(0)).hasSize(to);
    Arrays.stream(replicasOf(0))
        .forEach(replica -> assertThat(cluster.heldBy(replica, 0)).containsExactly("0=0"));
  }

  @Test
  void aCoordinatorOneEpochBehindDoesNotGoBackInTime() {
    use(4, 3, SimCluster.NO_HEALING);
    cluster.await(operator.join("far", 0));
    cluster.awaitRest();
    int behind = 5;
    int[] replicas = replicasOf(0);
    cluster.network.drop = message -> message.request().hasWrite();
    cluster.call(replicas[1], Calls.of(Calls.put(0, 0, 7)));
    cluster.network.drop =
        message -> message.to() == behind || (message.from() == behind && message.link().control());
    destroy(replicas[0]);
    cluster.await(operator.askThrough(replicas[1]).join("dc1", replicas[0]));
    cluster.await("the plan", 30, () -> cluster.nodes.size() == 6 && cluster.isAtRest());
    assertThat(cluster.query(6, Calls.query(0))).containsExactly("0=7");
    assertThat(cluster.node(behind).metadata.getCluster().getEpoch())
        .isLessThan(cluster.metadata().epoch());

    cluster.network.heal();
    cluster.await(
        "contact", 5, () -> cluster.node(behind).process.node.membership().isAlive(replicas[2]));

    assertThat(cluster.query(behind, Calls.query(0))).containsExactly("0=7");
  }

  @Test
  void aWriteAtOneIsHandedOverByAReplicaThatMissedThePlan() {
    use(4, 3, SimCluster.NO_HEALING);
    int loser = replicasOf(0)[2];
    cluster.network.drop = message -> message.request().hasWrite();
    cluster.write(loser, Calls.put(0, 0, 0).setConsistency(Consistency.ONE));
    cluster.stop(loser);
    cluster.await(operator.start(Operator.replicate(Map.of("dc1", 2))));
    cluster.await("the plan", 10, () -> !cluster.metadata().state().hasPlan());
    assertThat(cluster.metadata().state().getHandoversMap()).containsKey(loser);

    cluster.startAll();
    cluster.awaitRest();

    assertHolds(1, 2);
  }

  @Test
  void aPlanFinishesAtTwoReplicasWithOneDead() {
    use(3, 2, SimCluster.NO_HEALING);
    fill(20);
    destroy(3);

    cluster.await(operator.start(Operator.remove(3)));
    cluster.awaitRest();

    assertHolds(20, 2);
  }

  @Test
  void aLocalQuorumWriteIsReadLocallyAfterAReplacement() {
    cluster =
        new SimCluster(
            new Timeline(1),
            List.of("east/r", "east/r", "east/r", "west/r", "west/r", "west/r"),
            3,
            4,
            SimCluster.NO_HEALING);
    operator = new Operator(cluster);
    cluster.network.drop = message -> message.request().hasWrite() && message.to() != 2;
    cluster.write(1, Calls.put(0, 0, 0).setConsistency(Consistency.LOCAL_QUORUM));
    destroy(1);
    cluster.node(2).pause(20 * Timeline.SECONDS);

    cluster.await(operator.askThrough(3).join("east", 1));
    cluster.timeline.runFor(7 * Timeline.SECONDS);
    assertThat(cluster.isAtRest())
        .as("four of six replicas are no fence while east lacks its own")
        .isFalse();
    cluster.awaitRest();

    cluster.stop(2);
    assertThat(cluster.query(7, Calls.query(0).setConsistency(Consistency.LOCAL_QUORUM)))
        .containsExactly("0=0");
  }

  @Test
  void aDecommissionThatLeavesTooFewNodesIsRefused() {
    assertThatThrownBy(() -> cluster.await(operator.start(Operator.decommission(3))))
        .hasMessageContaining("would leave 2 node(s) in dc1, where keyspace sim has 3 replicas");
    assertThat(cluster.isAtRest()).isTrue();
  }

  @Test
  void aWholeRackCanStopAsTheStatusSaid() {
    cluster =
        new SimCluster(
            new Timeline(1),
            List.of("dc1/a", "dc1/b", "dc1/c", "dc1/a", "dc1/b", "dc1/c"),
            3,
            8,
            SimCluster.NO_HEALING);
    fill(30);
    assertThat(availability(List.of()))
        .isEqualTo(
            Availability.newBuilder()
                .setKeyspace("sim")
                .setSpareNodes(1)
                .setSurvivesRack(true)
                .build());
    assertThat(availability(List.of("node1", "node2")).getWithoutQuorum())
        .isStrictlyBetween(0.0, 1.0);

    cluster.stop(1);
    cluster.stop(4);

    assertReadable(30, 2);
    assertThat(availability(List.of()))
        .isEqualTo(Availability.newBuilder().setKeyspace("sim").build());
  }
}
