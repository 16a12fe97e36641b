package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.cluster.ClusterNode;
import io.ringstore.cluster.member.Retirement;
import io.ringstore.cluster.topology.Plans;
import io.ringstore.model.metadata.NodeRole;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.RunningPlan;
import io.ringstore.v1.CheckRequest;
import io.ringstore.v1.GatherWritesRequest;
import io.ringstore.v1.GatherWritesResponse;
import io.ringstore.v1.Member;
import io.ringstore.v1.MemberState;
import io.ringstore.v1.NodeProgress;
import io.ringstore.v1.Ownership;
import io.ringstore.v1.Plan;
import io.ringstore.v1.Rebalance;
import io.ringstore.v1.RepairRequest;
import io.ringstore.v1.StartPlanRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Members that only coordinate. */
class CoordinatorsTest extends WithOperator {
  private static final String COORDINATOR = "dc1/rack1/coordinator";

  @Test
  void oneJoinsAndLeavesWithNoChangeOfPlacement() {
    fill(20);
    long placement = cluster.metadata().state().getPlacementEpoch();

    ClusterState arrived = cluster.await(operator.join("dc1", 0, NodeRole.COORDINATOR));
    assertThat(arrived.getCluster().getMembers(3).getVoter()).as("before it runs").isFalse();
    cluster.awaitRest();
    assertThat(cluster.metadata().member(4).getState()).isEqualTo(MemberState.NORMAL);
    assertThat(cluster.metadata().member(4).getVoter()).isTrue();
    cluster.write(4, Calls.put(20, 0, 20));
    assertReadable(21, 4);
    assertHolds(21, 3);

    CompletableFuture<Retirement> retired = cluster.node(4).process.node.retired();
    assertThat(cluster.await(operator.start(Operator.decommission(4))).getImmediate()).isTrue();
    assertThat(cluster.metadata().member(4).getState()).isEqualTo(MemberState.LEAVING);
    assertThat(cluster.metadata().member(4).getVoter()).isFalse();
    assertThat(cluster.await(retired)).isEqualTo(Retirement.REMOVED);
    assertThat(cluster.metadata().state().getPlacementEpoch()).isEqualTo(placement);
  }

  @Test
  void theyJoinAndAreReplacedAndRemovedWhileAPlanRuns() {
    found("dc1/rack1", "dc1/rack1", "dc1/rack1", COORDINATOR, COORDINATOR);
    fill(20);
    cluster.await(operator.askThrough(1).ask(plans -> plans.throttle(1)));
    cluster.await(operator.join("dc1", 0));
    cluster.await("the join to start", 10, () -> cluster.metadata().state().hasPlan());
    RunningPlan plan = cluster.metadata().state().getPlan();
    destroy(4);
    destroy(5);

    cluster.await(operator.join("dc1", 4, NodeRole.COORDINATOR));
    cluster.await(operator.start(Operator.remove(5)));
    cluster.await(
        "the replacement",
        10,
        () ->
            cluster.metadata().member(7).getState() == MemberState.NORMAL
                && cluster.node(7).isServing());

    assertThat(cluster.metadata().members()).map(Member::getNumber).containsExactly(1, 2, 3, 6, 7);
    assertThat(cluster.metadata().state().getPlan()).isEqualTo(plan);
    assertReadable(20, 7);
  }

  @Test
  void theyCountForNoReplicationAndNoBalance() {
    found("dc1/rack1", "dc1/rack1", "dc1/rack1", COORDINATOR, "third/rack1/coordinator");

    assertRefused(Operator.replicate(Map.of("dc1", 4)), "from 1 to its 3 node(s)");
    assertRefused(Operator.replicate(Map.of("dc1", 3, "third", 1)), "no data centre");
    assertRefused(Operator.decommission(3), "would leave 2 node(s)");
    Plan rebalance =
        cluster.await(
            operator.start(
                StartPlanRequest.newBuilder().setRebalance(Rebalance.getDefaultInstance())));
    assertThat(rebalance.getOwnershipList())
        .map(Ownership::getNode)
        .containsOnly("node1", "node2", "node3");
    assertThat(availability(List.of("node4", "node5"))).isEqualTo(availability(List.of()));
  }

  @Test
  void rolesDoNotMix() {
    found("dc1/rack1", "dc1/rack1", "dc1/rack1", "dc1/rack1", COORDINATOR);
    assertRefused(Operator.decommission(4, 5), "node5 only coordinates");
    assertRefused(Operator.remove(5), "node5 is up");
    destroy(4);
    destroy(5);

    assertRefused(Operator.decommission(5), "node5 is down");
    assertThatThrownBy(() -> cluster.await(operator.join("dc1", 4, NodeRole.COORDINATOR)))
        .hasMessageContaining("node4 has the role storage");
    assertThatThrownBy(() -> cluster.await(operator.join("dc1", 5, NodeRole.STORAGE)))
        .hasMessageContaining("node5 has the role coordinator");
    assertThatThrownBy(() -> found(COORDINATOR)).hasMessageContaining("a node that stores data");
  }

  @Test
  void aDeadOneHoldsUpNoRepairCheckBackupOrPurge() {
    found("dc1/rack1", "dc1/rack1", "dc1/rack1", COORDINATOR);
    cluster.write(4, Calls.delete(1, 1));
    destroy(4);

    ClusterNode node = cluster.node(1).process.node;
    assertThat(cluster.await(node.repair(RepairRequest.getDefaultInstance())).getProblemsList())
        .isEmpty();
    assertThat(cluster.await(node.check(CheckRequest.getDefaultInstance())).getProblemsList())
        .isEmpty();
    GatherWritesResponse gathered =
        cluster.await(
            node.backups(backups -> backups.gather(GatherWritesRequest.getDefaultInstance())));
    assertThat(gathered.getDownList()).isEmpty();
    assertThat(gathered.getObstacle()).isEmpty();
    cluster.awaitPurged();
  }

  @Test
  void aLeaverThatWaitsForADeadOnesVoteSaysSo() {
    found("dc1/rack1", "dc1/rack1", "dc1/rack1", "dc1/rack1", COORDINATOR);
    cluster.votesLinger = true;
    cluster.stop(5);
    cluster.await(operator.start(Operator.decommission(4)));
    cluster.timeline.runFor(10 * Timeline.SECONDS);

    assertThat(cluster.await(operator.ask(Plans::status)).getHandingOverList())
        .extracting(NodeProgress::getWaitingFor)
        .containsExactly("the metadata voter node5 is down; start it, or remove it");
  }

  private void found(String... places) {
    cluster = new SimCluster(new Timeline(1), List.of(places), 3, 4, SimCluster.HEALING);
    operator = new Operator(cluster);
  }

  private void assertRefused(StartPlanRequest.Builder request, String why) {
    assertThatThrownBy(() -> cluster.await(operator.start(request))).hasMessageContaining(why);
  }
}
