package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import io.ringstore.cluster.NodeSettings;
import io.ringstore.cluster.member.Retirement;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.v1.Call;
import io.ringstore.v1.CheckRequest;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.RepairRequest;
import io.ringstore.v1.RepairResponse;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Interleavings that bring deleted data back. Nodes 1, 2 and 3 are replicas A, B and C. */
class RepairScenariosTest {
  private final SimCluster cluster = SimCluster.ofThree(SimCluster.HEALING);
  private final Network network = cluster.network;
  private final Timeline timeline = cluster.timeline;

  @Test
  void aDeleteOutlastsAnyAbsenceAndStatusNamesWhoHoldsUpThePurge() {
    cluster.write(1, Calls.put(0, 0, 7));
    cluster.stop(3);
    cluster.write(1, Calls.delete(0, 0));
    timeline.runFor(600 * Timeline.SECONDS);

    assertThat(cluster.tombstones(1)).isEqualTo(1);
    assertThat(cluster.load(2).getHealing().getPurgeHeldByList()).containsExactly("node3");
    assertThat(cluster.load(2).getHealing().getAgreedMillisAgo()).isGreaterThan(600_000);
    cluster.startAll();
    assertGoneForGood();
    assertThat(cluster.load(2).getHealing().getPurgeHeldByList()).isEmpty();
    assertThat(cluster.load(3).getHealing().getAgreedMillisAgo()).isLessThan(2_000);
  }

  @Test
  void aHintThatOutlivesThePurgeBringsNothingBack() {
    SimCluster four = new SimCluster(new Timeline(1), 4, 3, 1, SimCluster.HEALING);
    int partition =
        IntStream.range(0, 100)
            .filter(
                p ->
                    !Ints.contains(
                        four.metadata()
                            .replicas(four.table(), four.table().token(List.of(Calls.number(p)))),
                        4))
            .findFirst()
            .orElseThrow();
    four.stop(3);
    four.write(4, Calls.put(partition, 0, 7));
    assertThat(four.load(4).getHealing().getPendingHints()).isEqualTo(1);
    four.node(4).pause(30 * Timeline.SECONDS);
    four.node(3).start();
    four.write(1, Calls.delete(partition, 0));
    four.await(
        "the purge", 25, () -> four.tombstones(1) + four.tombstones(2) + four.tombstones(3) == 0);

    four.timeline.runFor(40 * Timeline.SECONDS);

    assertThat(four.load(4).getHealing().getPendingHints()).isZero();
    assertThat(four.query(4, Calls.query(partition).setConsistency(Consistency.ALL))).isEmpty();
  }

  @Test
  void aPurgedRowStaysDeletedAfterEveryNodeCrashes() {
    cluster.write(1, Calls.put(0, 0, 7));
    cluster.write(1, Calls.put(1, 0, 8));
    cluster.write(1, Calls.delete(0, 0));
    cluster.awaitPurged();

    cluster.nodes.forEach(SimNode::crash);
    cluster.startAll();

    assertGoneForGood();
    assertThat(cluster.query(1, Calls.query(1))).containsExactly("0=8");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDeleteIsNotPurgedUntilEveryReplicaHasIt(boolean backdated) {
    long longAgo = timeline.wallMicros() - 86_400_000_000L;
    cluster.write(1, Calls.put(0, 0, 7).setTimestampMicros(longAgo));
    timeline.runFor(5 * Timeline.SECONDS);
    Set<Request.KindCase> carryRows =
        EnumSet.of(
            Request.KindCase.WRITE,
            Request.KindCase.COPY,
            Request.KindCase.EXCHANGE,
            Request.KindCase.READ);
    network.drop =
        message ->
            (message.to() == 3 || message.from() == 3)
                && carryRows.contains(message.request().getKindCase());
    cluster.write(
        1, backdated ? Calls.delete(0, 0).setTimestampMicros(longAgo + 1) : Calls.delete(0, 0));

    timeline.runFor(60 * Timeline.SECONDS);

    assertThat(cluster.heldBy(3, 0)).containsExactly("0=7");
    assertThat(List.of(cluster.tombstones(1), cluster.tombstones(2))).containsExactly(1L, 1L);
    network.heal();
    assertGoneForGood();
  }

  @Test
  void aCopyThatWasReadBeforeThePurgeIsRefused() {
    network.drop = message -> message.to() == 3 && message.request().hasWrite();
    network.hold = message -> message.request().hasCopy();
    cluster.write(1, Calls.put(0, 0, 7));
    cluster.await("repair to send the row", 5, () -> network.heldCount() > 0);
    network.hold = message -> false;
    network.heal();
    cluster.write(1, Calls.delete(0, 0));
    cluster.awaitPurged();

    network.release();

    assertGoneForGood();
    assertThat(network.releasedVerdicts).containsOnly(Verdict.PURGED);
  }

  @Test
  void aWriteThatWasDelayedPastThePurgeIsRefused() {
    network.hold = message -> message.to() == 3 && message.request().hasWrite();
    cluster.write(1, Calls.put(0, 0, 7));
    cluster.write(1, Calls.delete(0, 0));
    cluster.awaitPurged();

    network.release();

    assertGoneForGood();
    assertThat(network.releasedVerdicts).containsOnly(Verdict.SEALED);
  }

  @Test
  void repairDoesNotBringPurgedTombstonesBack() {
    int leader =
        cluster.metadata()
            .replicas(cluster.table(), cluster.table().token(List.of(Calls.number(0))))[0];
    network.drop = message -> message.request().hasPurge();
    cluster.write(1, Calls.delete(0, 0));
    cluster.write(1, Calls.deleteRange(0, 5, 6));
    cluster.await("the leader to purge", 30, () -> cluster.tombstones(leader) == 0);

    assertThat(timeline.runUntil(() -> cluster.tombstones(leader) > 0, 20 * Timeline.SECONDS))
        .isFalse();
    cluster.awaitPurged();
  }

  @Test
  void hintsStayUnderTheirCapAndRepairCoversTheRest() {
    NodeSettings usual = SimCluster.HEALING;
    SimCluster capped =
        SimCluster.ofThree(
            new NodeSettings(
                usual.requestTimeout(), usual.purgeDelay(), usual.repairInterval(), 20));
    capped.stop(3);
    IntStream.range(0, 200)
        .forEach(partition -> capped.write(1, Calls.put(partition, 0, partition)));
    assertThat(capped.load(1).getHealing().getPendingHints()).isEqualTo(20);

    capped.stop(1);
    capped.startAll();

    capped.await("C to converge", 10, capped::replicasAreIdentical);
    assertThat(capped.load(3).getRows()).isEqualTo(200);
  }

  @Test
  void hintsAloneDeliverMissedRows() {
    NodeSettings usual = SimCluster.NO_HEALING;
    SimCluster hinted =
        SimCluster.ofThree(
            new NodeSettings(
                usual.requestTimeout(), usual.purgeDelay(), usual.repairInterval(), 20));
    hinted.stop(3);
    hinted.write(1, Calls.put(0, 0, 7));

    hinted.startAll();

    hinted.await("the hint", 3, hinted::replicasAreIdentical);
    assertThat(hinted.heldBy(3, 0)).containsExactly("0=7");
  }

  @Test
  void aRowThatIsWrittenWithoutPauseDoesNotHoldUpItsSegment() {
    cluster.write(1, Calls.put(0, 1, 1));
    cluster.stop(3);
    cluster.write(1, Calls.delete(0, 1));
    cluster.write(1, Calls.put(0, 2, 2));
    cluster.stop(1); // Its hints go with it.
    cluster.startAll();
    for (int i = 0; i < 20_000; i++) {
      Call call = Calls.of(Calls.put(0, 0, i));
      timeline.after(i * Timeline.MILLIS / 2, () -> cluster.send(2, call, result -> {}));
    }

    cluster.await(
        "the purge, while the writes go on",
        9,
        () -> cluster.tombstones(1) + cluster.tombstones(2) + cluster.tombstones(3) == 0);

    assertThat(cluster.heldBy(3, 0)).hasSize(2).contains("2=2");
  }

  @Test
  void aTinyTableOnManyRangesIsRepairedInAFewMessages() {
    SimCluster six = new SimCluster(new Timeline(1), 6, 3, 256, SimCluster.NO_HEALING);
    int[] replicas =
        six.metadata().replicas(six.table(), six.table().token(List.of(Calls.number(0))));
    six.stop(replicas[2]);
    six.write(replicas[0], Calls.put(0, 0, 7));
    six.startAll();
    assertThat(
            six.await(six.node(1).process.node.check(CheckRequest.getDefaultInstance()))
                .getProblemsList())
        .isNotEmpty()
        .allMatch(problem -> problem.contains("differ in the partition p='0'"));
    long start = six.timeline.nanos();

    RepairResponse repair =
        six.await(six.node(1).process.node.repair(RepairRequest.getDefaultInstance()));

    assertThat(six.timeline.nanos() - start).as("simulated time").isLessThan(100 * Timeline.MILLIS);
    assertThat(repair.getRowsCopied()).isEqualTo(1);
    assertThat(six.replicasAreIdentical()).isTrue();
  }

  @Test
  void replicasThatAgreeReadNoRows() {
    IntStream.range(0, 50)
        .forEach(partition -> cluster.write(1, Calls.put(partition, 0, partition)));
    cluster.nodes.forEach(node -> node.engine.entriesRead = 0);

    timeline.runFor(10 * Timeline.SECONDS);
    assertThat(
            cluster
                .await(cluster.node(1).process.node.repair(RepairRequest.getDefaultInstance()))
                .getProblemsList())
        .isEmpty();

    assertThat(cluster.nodes).allMatch(node -> node.engine.entriesRead == 0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDiskFromBeforeAPurgeIsRefused(boolean keepsItsGeneration) {
    cluster.write(1, Calls.put(0, 0, 7));
    cluster.stop(3);
    SimNode.DiskImage old = cluster.node(3).image();
    cluster.startAll();
    cluster.write(1, Calls.delete(0, 0));
    cluster.awaitPurged();
    cluster.stop(3);

    // With only the rows put back, the marks give it away instead of the generation.
    cluster
        .node(3)
        .restore(
            keepsItsGeneration
                ? new SimNode.DiskImage(old.rows(), old.metadata(), cluster.node(3).record)
                : old);
    cluster.node(3).start();

    assertThat(cluster.await(cluster.node(3).process.node.retired()))
        .isEqualTo(Retirement.OUTDATED);
    assertThat(cluster.node(3).record.getOutdated()).isTrue();
    timeline.runFor(5 * Timeline.SECONDS);
    assertThat(cluster.node(3).isServing()).isFalse();
    assertThat(cluster.heldBy(1, 0)).isEmpty();
    assertThat(cluster.heldBy(2, 0)).isEmpty();
  }

  @Test
  void expiredValuesAreFreedWhileAReplicaIsAwayAndPurgedOnceItIsBack() {
    cluster.write(1, Calls.put(0, Calls.row(0).putColumns("a", Calls.number(7)).setTtlSeconds(2)));
    long bytes = cluster.load(1).getBytes();
    cluster.stop(3);

    timeline.runFor(5 * Timeline.SECONDS);

    assertThat(cluster.load(1).getBytes()).isEqualTo(bytes - Long.BYTES);
    assertThat(cluster.tombstones(1)).isEqualTo(1);
    cluster.startAll();
    assertGoneForGood();
  }

  @Test
  void aNodeThatRestartsAloneWithAWrongClockFreesNothing() {
    cluster.write(
        1, Calls.put(0, Calls.row(0).putColumns("a", Calls.number(7)).setTtlSeconds(600)));
    cluster.nodes.forEach(SimNode::crash);
    cluster.node(1).skewMicros = 3_600_000_000L;
    cluster.node(1).keepsSkewAtBoot = true;
    cluster.node(1).start();
    timeline.runFor(10 * Timeline.SECONDS);

    cluster.startAll();
    timeline.runFor(10 * Timeline.SECONDS);

    assertThat(cluster.heldBy(1, 0)).containsExactly("0=7");
  }

  private void assertGoneForGood() {
    timeline.runFor(10 * Timeline.SECONDS);
    cluster.awaitPurged();
    timeline.runFor(5 * Timeline.SECONDS);
    for (int replica = 1; replica <= 3; replica++) {
      assertThat(cluster.heldBy(replica, 0)).as("node %s", replica).isEmpty();
    }
    assertThat(cluster.replicasAreIdentical()).isTrue();
  }
}
