package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.cluster.member.Retirement;
import io.ringstore.cluster.topology.Plans;
import io.ringstore.v1.Call;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Member;
import io.ringstore.v1.RecoverMetadataRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The operator's other ways with plans: data centres, cancelling, and going on after a loss. */
class PlansTest extends WithOperator {
  @Test
  void aDataCentreIsAddedAndRemoved() {
    fill(20);
    IntStream.range(0, 2).forEach(i -> cluster.await(operator.join("west", 0)));
    cluster.awaitRest();
    assertThat(
            cluster
                .call(
                    4,
                    Call.newBuilder()
                        .setGet(Calls.get(0, 0).setConsistency(Consistency.LOCAL_ONE))
                        .build())
                .getFailure()
                .getMessage())
        .contains("no replicas in data centre west");

    cluster.await(operator.start(Operator.replicate(Map.of("dc1", 3, "west", 2))));
    cluster.awaitRest();
    assertHolds(20, 5);
    cluster.await(operator.start(Operator.replicate(Map.of("west", 2))));
    cluster.awaitRest();
    cluster.await(operator.start(Operator.decommission(1, 2, 3)));
    cluster.awaitRest();

    assertThat(cluster.members()).hasSize(2);
    assertHolds(20, 2);
  }

  @Test
  void aCancelledJoinLeavesTheRingAsItWas() {
    fill(20);
    List<Member> before = cluster.metadata().members();
    cluster.await(operator.ask(plans -> plans.throttle(100)));
    cluster.await(operator.join("dc1", 0));
    cluster.await(
        "some rows to be copied",
        10,
        () -> cluster.node(4).isServing() && cluster.load(4).getRows() > 0);
    CompletableFuture<Retirement> retired = cluster.node(4).process.node.retired();

    cluster.await(operator.askThrough(1).ask(Plans::cancel));

    assertThat(cluster.await(retired)).isEqualTo(Retirement.REMOVED);
    assertThat(cluster.metadata().members()).isEqualTo(before);
    assertHolds(20, 3);
  }

  @Test
  void aPlanWithoutItsFenceGoesOnOnlyWhenTheLossIsAccepted() {
    use(5, 3, SimCluster.NO_HEALING);
    destroy(1);
    destroy(2);

    assertThatThrownBy(() -> cluster.await(operator.start(Operator.remove(1, 2))))
        .hasMessageContaining("--accept-data-loss");
    cluster.await(operator.join("dc1", 1));
    cluster.timeline.runFor(20 * Timeline.SECONDS);
    assertThat(cluster.await(operator.ask(Plans::status)).getProgressList())
        .anyMatch(node -> node.getWaitingFor().endsWith("is down"));
    cluster.await(operator.ask(Plans::acceptDataLoss));

    cluster.await("the plan", 10, () -> !cluster.metadata().state().hasPlan());
  }

  @Test
  void aRecoveryFencesTheLostSide() {
    use(5, 5, SimCluster.HEALING);
    fill(10);
    for (int lost = 1; lost <= 3; lost++) {
      for (int survivor = 4; survivor <= 5; survivor++) {
        cluster.network.cut(lost, survivor);
        cluster.network.cut(survivor, lost);
      }
    }
    cluster.timeline.runFor(5 * Timeline.SECONDS);
    cluster.write(1, Calls.put(10, 0, 10));
    operator.askThrough(4);
    assertThatThrownBy(
            () ->
                cluster.await(
                    operator.start(Operator.replicate(Map.of("dc1", 2)).setAcceptDataLoss(true))))
        .hasMessageContaining("cluster recover");
    CompletableFuture<Retirement> retired = cluster.node(1).process.node.retired();

    cluster.await(
        operator.ask(
            plans ->
                plans.recover(
                    RecoverMetadataRequest.newBuilder()
                        .addAllLost(List.of("node1", "node2", "node3"))
                        .build())));
    cluster.refound(4);
    cluster.network.heal();

    assertThat(cluster.await(retired)).isEqualTo(Retirement.REMOVED);

    IntStream.rangeClosed(1, 3).forEach(lost -> cluster.await(operator.join("dc1", lost)));
    for (int round = 0; round < 10 && !cluster.isAtRest(); round++) {
      cluster.timeline.runFor(2 * Timeline.SECONDS);
      operator.ask(Plans::acceptDataLoss);
    }
    cluster.awaitRest();
    assertHolds(10, 5);
  }
}
