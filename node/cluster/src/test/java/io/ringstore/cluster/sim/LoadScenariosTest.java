package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.model.metadata.Shift;
import io.ringstore.v1.Call;
import io.ringstore.v1.GetHeatRequest;
import io.ringstore.v1.Heat;
import io.ringstore.v1.Member;
import io.ringstore.v1.Move;
import io.ringstore.v1.NodeHeat;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.PartitionHeat;
import io.ringstore.v1.Plan;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Rebalance.Measure;
import io.ringstore.v1.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoadScenariosTest extends WithOperator {
  private static final int HOT = 0;

  @Test
  void aRebalanceByHeatEvensOutCrowdedRanges() {
    use(6, 3, SimCluster.NO_HEALING);
    int[] keys = keysInRangesOf(replicasOf(0), 300);
    IntStream.of(keys).forEach(key -> cluster.call(1, Calls.of(Calls.put(key, 0, key))));
    assertThat(busiestUnderLoad(keys)).isGreaterThan(1.6);

    rebalance(Measure.HEAT);

    assertThat(busiestUnderLoad(keys)).isLessThan(1.15);
    assertThat(cluster.replicasAreIdentical()).isTrue();
    IntStream.of(keys)
        .forEach(key -> assertThat(cluster.query(2, Calls.query(key))).containsExactly("0=" + key));
  }

  @Test
  void aRebalanceBySizeEvensOutBytesAndOneByOwnershipUndoesIt() {
    use(6, 3, SimCluster.NO_HEALING);
    IntStream.of(keysInRangesOf(replicasOf(0), 300))
        .forEach(key -> cluster.call(1, Calls.of(Calls.put(key, 0, key))));
    cluster.timeline.runFor(Timeline.SECONDS);
    assertThat(fullest()).isGreaterThan(1.9);
    int[] empty =
        IntStream.rangeClosed(1, 6).filter(node -> cluster.load(node).getBytes() == 0).toArray();

    Plan plan = rebalance(Measure.SIZE);
    assertThat(plan.getMovesList().stream().mapToLong(Move::getBytes).sum())
        .as("what the plan foresaw, against what the nodes that were empty now hold")
        .isEqualTo(IntStream.of(empty).mapToLong(node -> cluster.load(node).getBytes()).sum());
    assertThat(fullest()).isLessThan(1.1);
    assertThat(cluster.replicasAreIdentical()).isTrue();

    operator.join("dc1", 0);
    cluster.timeline.runFor(Timeline.SECONDS);
    cluster.awaitRest();
    rebalance(Measure.OWNERSHIP);
    assertThat(cluster.metadata().members())
        .hasSize(7)
        .allMatch(member -> member.getTokensCount() == 4 && member.getExtraTokensCount() == 0);
    assertThat(
            cluster.members().stream().mapToLong(node -> cluster.load(node.number).getRows()).sum())
        .isEqualTo(900);
  }

  @Test
  void aReplacementTakesOverMovedSlots() {
    use(5, 3, SimCluster.NO_HEALING);
    cluster.placeBySlots();
    fill(40);
    cluster.await(operator.start(Operator.moveSlots(0, 9_000, "node2")));
    cluster.awaitRest();
    Member before = cluster.metadata().member(2);

    destroy(2);
    cluster.await(operator.join("dc1", 2));
    cluster.awaitRest();

    assertThat(cluster.metadata().member(6).getExtraTokensList())
        .isNotEmpty()
        .isEqualTo(before.getExtraTokensList());
    assertHolds(40, 3);
  }

  @Test
  void heatIsNotGuessedFromAFewRequestsNorSizeWithoutEveryNode() {
    fill(3);
    cluster.timeline.runFor(60 * Timeline.SECONDS);
    assertThatThrownBy(() -> rebalance(Measure.HEAT)).hasMessageContaining("too few requests");
    cluster.stop(3);
    assertThatThrownBy(() -> rebalance(Measure.SIZE)).hasMessageContaining("node3 did not report");
  }

  /** More arrives at once than the node has room for, and nine in ten are for one partition. */
  @Test
  void underOverloadTheHotPartitionIsShedAndNamed() {
    LongSummaryStatistics usual = new LongSummaryStatistics();
    IntStream.range(1, 500).forEach(key -> send(key, result -> {}, usual));
    cluster.timeline.runFor(15 * Timeline.SECONDS);

    List<Result> hot = new ArrayList<>();
    List<Result> others = new ArrayList<>();
    LongSummaryStatistics beside = new LongSummaryStatistics();
    LongSummaryStatistics waited = new LongSummaryStatistics();
    for (int i = 0; i < 27_000; i++) {
      if (i % 10 == 0) {
        send(1 + i, others::add, beside);
      } else {
        send(HOT, hot::add, waited);
      }
    }
    cluster.await("every answer", 2, () -> hot.size() + others.size() == 27_000);

    assertThat(others).allMatch(Result::hasMutate);
    assertThat(beside.getMax()).isLessThan(2 * usual.getMax());
    assertThat(waited.getMax())
        .as("the hot partition's requests wait their turn")
        .isGreaterThan(10 * usual.getMax());
    assertThat(hot).filteredOn(Result::hasMutate).hasSizeGreaterThan(5_000);
    assertThat(hot.stream().filter(Result::hasFailure).map(Result::getFailure).distinct())
        .singleElement()
        .satisfies(
            failure -> {
              assertThat(failure.getReason()).isEqualTo(Reason.OVERLOADED);
              assertThat(failure.getOutcome()).isEqualTo(Outcome.NOT_APPLIED);
            });
    assertThat(cluster.node(1).process.node.bytesInFlight()).isZero();
    List<PartitionHeat> hottest = heat().getPartitionsList();
    assertThat(hottest.get(0).getPartitionKeyList()).containsExactly(Calls.number(HOT));
    assertThat(hottest.get(0).getShedPerSecond()).isPositive();
    assertThat(hottest).filteredOn(PartitionHeat::getTooHot).containsExactly(hottest.get(0));
  }

  @Test
  void theOnlyRequestsOfAClusterAtRestAreNotTooHot() {
    cluster.timeline.runFor(10 * Timeline.SECONDS);
    IntStream.range(0, 5).forEach(i -> cluster.call(1, Calls.of(Calls.put(HOT, 0, i))));
    cluster.timeline.runFor(Timeline.SECONDS);

    assertThat(heat().getPartitionsList()).singleElement().returns(false, PartitionHeat::getTooHot);
  }

  @Test
  void aRequestThatWaitsBehindItsCrowdIsRefusedWithinItsOwnTime() {
    cluster.network.hold = message -> message.request().hasWrite();
    IntStream.range(0, 200)
        .forEach(row -> cluster.send(1, Calls.of(Calls.put(HOT, row, 1)), result -> {}));
    long start = cluster.timeline.nanos();

    Result result =
        cluster.call(1, Calls.of(Calls.put(HOT, 999, 1)).toBuilder().setTimeoutMillis(100).build());

    assertThat(result.getFailure().getReason()).isEqualTo(Reason.OVERLOADED);
    assertThat(cluster.timeline.nanos() - start).isLessThan(100 * Timeline.MILLIS);
    cluster.network.release();
    cluster.timeline.runFor(Timeline.SECONDS);
    assertThat(cluster.query(1, Calls.query(HOT))).hasSize(200);
    assertThat(heat().getPartitions(0).getShedPerSecond()).isPositive();
  }

  private void send(int key, Consumer<Result> done, LongSummaryStatistics latencies) {
    long start = cluster.timeline.nanos();
    cluster.send(
        1,
        Calls.of(Calls.put(key, 0, key)),
        done.andThen(result -> latencies.accept(cluster.timeline.nanos() - start)));
  }

  private int[] keysInRangesOf(int[] replicas, int count) {
    return IntStream.range(0, 1_000_000)
        .filter(key -> Shift.sameMembers(replicasOf(key), replicas))
        .limit(count)
        .toArray();
  }

  /** Ten seconds of reads and writes, each through a replica, as the Java client sends them. */
  private double busiestUnderLoad(int[] keys) {
    Random random = cluster.timeline.random;
    for (int i = 0; i < 5_000; i++) {
      int key = keys[random.nextInt(keys.length)];
      Call call =
          random.nextBoolean()
              ? Calls.of(Calls.put(key, 0, key))
              : Call.newBuilder().setGet(Calls.get(key, 0)).build();
      cluster.send(replicasOf(key)[random.nextInt(3)], call, result -> {});
      cluster.timeline.runFor(2 * Timeline.MILLIS);
    }
    return heat().getNodesList().stream()
        .mapToDouble(NodeHeat::getRelativeLoad)
        .max()
        .orElseThrow();
  }

  private Heat heat() {
    return cluster.await(cluster.node(2).process.node.heat(GetHeatRequest.getDefaultInstance()));
  }

  private double fullest() {
    LongSummaryStatistics bytes =
        cluster.members().stream()
            .mapToLong(node -> cluster.load(node.number).getBytes())
            .summaryStatistics();
    return bytes.getMax() / bytes.getAverage();
  }

  @CanIgnoreReturnValue
  private Plan rebalance(Measure by) {
    Plan plan = cluster.await(operator.askThrough(1).start(Operator.rebalance(by)));
    cluster.awaitRest();
    return plan;
  }
}
