package io.ringstore.cluster.topology;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.ringstore.cluster.metadata.Founding;
import io.ringstore.cluster.metadata.Transition;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.CompletePlan;
import io.ringstore.peer.v1.Identity;
import io.ringstore.peer.v1.JoinRequest;
import io.ringstore.peer.v1.Settle;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.CreateKeyspaceRequest;
import io.ringstore.v1.JoinPreview;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import io.ringstore.v1.MemberState;
import io.ringstore.v1.Move;
import io.ringstore.v1.NodeNames;
import io.ringstore.v1.Plan;
import io.ringstore.v1.Rebalance;
import io.ringstore.v1.StartPlanRequest;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlannerTest {
  private static final int VNODES = 256;

  @Test
  void aFourthNodeTakesAQuarterOfTheCopiesAndNothingElseMoves() {
    Metadata joining = startJoin(founded(3));

    Plan plan = PlanView.of(joining, member -> true);

    assertThat(plan.getMovesList()).extracting(Move::getTo).containsOnly("node4");
    assertThat(plan.getMovesList().stream().mapToDouble(Move::getShare).sum() / 3)
        .isCloseTo(0.25, within(0.01));
    assertThat(imbalance(complete(joining))).isLessThan(1.002);
  }

  @Test
  void aRebalanceEvensOutWhatADecommissionLeaves() {
    Metadata metadata = founded(3);
    for (int joins = 0; joins < 4; joins++) {
      metadata = complete(startJoin(metadata));
      assertThat(imbalance(metadata)).isLessThan(1.002);
    }
    metadata =
        run(
            metadata,
            StartPlanRequest.newBuilder()
                .setDecommission(NodeNames.newBuilder().addNames("node2")));

    metadata =
        run(metadata, StartPlanRequest.newBuilder().setRebalance(Rebalance.getDefaultInstance()));

    assertThat(metadata.members())
        .hasSize(6)
        .allMatch(member -> member.getState() == MemberState.NORMAL);
    assertThat(metadata.members().stream().filter(Member::getVoter)).hasSize(5);
    assertThat(imbalance(metadata)).isLessThan(1.01);
  }

  @Test
  void aJoinAmongAThousandNodesMovesOneNodesShare() {
    Metadata small = founded(3);
    Random random = new Random(1);
    Cluster.Builder cluster = small.cluster().toBuilder().clearMembers();
    for (int number = 1; number <= 1_000; number++) {
      cluster.addMembers(
          member(number)
              .setNumber(number)
              .addAllTokens(random.longs(VNODES).sorted().boxed().toList()));
    }

    Plan plan =
        PlanView.of(
            startJoin(
                Metadata.of(
                    small.state().toBuilder()
                        .setCluster(cluster)
                        .setLastMemberNumber(1_000)
                        .build())),
            member -> true);

    assertThat(plan.getMovesList()).extracting(Move::getTo).containsOnly("node1001");
    assertThat(plan.getMovesList().stream().mapToDouble(Move::getShare).sum())
        .isCloseTo(3.0 / 1_001, within(0.0005));
  }

  @Test
  void aPlanThatNoCommandCouldHoldIsRefusedWhenItIsWorkedOut() {
    Metadata small = founded(3);
    Cluster.Builder cluster = small.cluster().toBuilder();
    cluster
        .getMembersBuilder(0)
        .clearTokens()
        .addAllTokens(new Random(1).longs(125_000).sorted().boxed().toList());
    JoinRequest.Builder replacement =
        JoinRequest.newBuilder()
            .setMember(member(4))
            .setReplace("node1")
            .setFeatureLevel(Metadata.FEATURE_LEVEL);
    Metadata large = Metadata.of(small.state().toBuilder().setCluster(cluster).build());
    Metadata arrived = apply(large, Command.newBuilder().setArrive(replacement));
    StartPlanRequest join =
        StartPlanRequest.newBuilder().setJoin(JoinPreview.getDefaultInstance()).build();

    assertThatThrownBy(() -> new Planner(arrived, member -> true).plan(join, List.of()))
        .hasMessageContaining("bytes of tokens");
  }

  @Test
  void aCommandForAnotherEpochChangesNothing() {
    Metadata metadata = founded(3);
    Command throttle =
        Command.newBuilder().setId(7).setThrottle(100).setBaseEpoch(metadata.epoch()).build();
    Metadata after = Transition.run(metadata, throttle).after();

    assertThat(after.state().getStreamBytesPerSecond()).isEqualTo(100);
    assertThat(Transition.run(after, throttle).result().getState())
        .as("logged twice")
        .isEqualTo(after.state());
    assertThat(
            Transition.run(after, throttle.toBuilder().setId(8).setThrottle(5).build())
                .result()
                .getOvertaken())
        .isEqualTo(after.state());
  }

  private static Metadata founded(int nodes) {
    List<Identity> founders =
        IntStream.rangeClosed(1, nodes)
            .mapToObj(
                number -> Identity.newBuilder().setMember(member(number)).setVnodes(VNODES).build())
            .toList();
    CreateKeyspaceRequest.Builder keyspace =
        CreateKeyspaceRequest.newBuilder()
            .setKeyspace(Keyspace.newBuilder().setName("shop"))
            .setReplicationFactor(3);
    return apply(
        Metadata.of(Founding.of(founders)), Command.newBuilder().setCreateKeyspace(keyspace));
  }

  private static Member.Builder member(int number) {
    return Member.newBuilder()
        .setId("id" + number)
        .setName("node" + number)
        .setAddress("node" + number)
        .setDc("dc1")
        .setRack("rack1");
  }

  private static Metadata startJoin(Metadata metadata) {
    int number = metadata.state().getLastMemberNumber() + 1;
    Metadata arrived =
        apply(
            metadata,
            Command.newBuilder()
                .setArrive(
                    JoinRequest.newBuilder()
                        .setMember(member(number))
                        .setVnodes(VNODES)
                        .setFeatureLevel(Metadata.FEATURE_LEVEL)));
    return apply(
        arrived,
        Command.newBuilder()
            .setStartPlan(new Planner(arrived, member -> true).join(List.of(number))));
  }

  private static Metadata run(Metadata metadata, StartPlanRequest.Builder request) {
    return complete(
        apply(
            metadata,
            Command.newBuilder()
                .setStartPlan(
                    new Planner(metadata, member -> true).plan(request.build(), List.of()))));
  }

  private static Metadata complete(Metadata running) {
    CompletePlan.Builder complete =
        CompletePlan.newBuilder()
            .setId(running.state().getPlan().getId())
            .addAllCaughtUp(MoveReports.participants(running));
    Metadata done = apply(running, Command.newBuilder().setCompletePlan(complete));
    Settle.Builder settle = Settle.newBuilder();
    done.state()
        .getHandoversMap()
        .forEach((member, handover) -> settle.putHandovers(member, handover.getEpoch()));
    return apply(done, Command.newBuilder().setSettle(settle));
  }

  private static Metadata apply(Metadata metadata, Command.Builder command) {
    return Transition.apply(metadata, command.build());
  }

  /** The most loaded node's share over the mean. */
  private static double imbalance(Metadata metadata) {
    Collection<Double> shares =
        metadata.replication(metadata.keyspace("shop")).ownership().values();
    return Collections.max(shares) * shares.size() / 3;
  }
}
