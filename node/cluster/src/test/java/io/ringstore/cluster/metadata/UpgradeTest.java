package io.ringstore.cluster.metadata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.JoinRequest;
import io.ringstore.peer.v1.RaiseLevel;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeLoad;
import io.ringstore.v1.NodeStatus;
import org.junit.jupiter.api.Test;

class UpgradeTest {
  private static final Metadata AT_LEVEL_1 =
      Metadata.of(
          ClusterState.newBuilder()
              .setFeatureLevel(1)
              .setLastMemberNumber(1)
              .setCluster(
                  Cluster.newBuilder()
                      .setEpoch(5)
                      .addMembers(
                          Member.newBuilder()
                              .setNumber(1)
                              .setId("a")
                              .setName("a")
                              .setAddress("a:1")
                              .addTokens(0)))
              .build());

  @Test
  void theLevelRisesOnlyAsFarAsTheOldestReleaseKnows() {
    assertThat(Upgrade.commonLevel(status(node("a", 3), node("b", 2)))).isEqualTo(2);
  }

  @Test
  void aNodeThatIsDownHoldsItBack() {
    assertThatThrownBy(() -> Upgrade.commonLevel(status(node("a", 2), node("b", 2).clearLoad())))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("these are not: b");
  }

  @Test
  void itNeverFallsAndIsNotRaisedPastAMemberThatWasNotAsked() {
    assertThat(raise(2, 5).state().getFeatureLevel()).isEqualTo(2);
    assertThat(raise(0, 5).state().getFeatureLevel()).isEqualTo(1);
    assertThatThrownBy(() -> raise(2, 4)).hasMessageContaining("try again");
  }

  @Test
  void anOlderReleaseCannotJoinOnceItHasRisen() {
    Command join =
        Command.newBuilder()
            .setArrive(
                JoinRequest.newBuilder()
                    .setFeatureLevel(1)
                    .setMember(Member.newBuilder().setId("b").setName("b").setAddress("b:1")))
            .build();

    assertThat(Transition.apply(AT_LEVEL_1, join).members()).hasSize(2);
    assertThatThrownBy(() -> Transition.apply(raise(2, 5), join))
        .hasMessageContaining("feature level 2");
  }

  private static Metadata raise(int level, long checkedEpoch) {
    return Transition.apply(
        AT_LEVEL_1,
        Command.newBuilder()
            .setRaiseLevel(RaiseLevel.newBuilder().setLevel(level).setCheckedEpoch(checkedEpoch))
            .build());
  }

  private static NodeStatus.Builder node(String name, int level) {
    return NodeStatus.newBuilder()
        .setMember(Member.newBuilder().setName(name))
        .setLoad(NodeLoad.newBuilder().setFeatureLevel(level));
  }

  private static ClusterStatus status(NodeStatus.Builder a, NodeStatus.Builder b) {
    return ClusterStatus.newBuilder().addNodes(a).addNodes(b).build();
  }
}
