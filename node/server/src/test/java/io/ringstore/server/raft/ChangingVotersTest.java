package io.ringstore.server.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.peer.v1.RaftExchangeRequest;
import io.ringstore.peer.v1.RaftServiceGrpc;
import io.ringstore.peer.v1.RaftServiceGrpc.RaftServiceBlockingStub;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangingVotersTest {
  @TempDir Path dir;

  @Test
  void growsFromOneToFiveAndReplacesEveryVoter() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1)) {
      cluster.start(1, 2, 3, 4, 5, 6);
      assertThat(cluster.log(2).isVoting()).isFalse();
      cluster.want(6, 1, 2, 3);
      cluster.awaitVoters(1, 2, 3);
      cluster.want(6, 1, 2, 3, 4, 5);
      cluster.awaitVoters(1, 2, 3, 4, 5);

      cluster.want(6, 4, 5, 6);
      cluster.awaitVoters(4, 5, 6);
      assertThat(cluster.probe(1).getVotersList()).as("a stopped voter").isEmpty();

      // The founder is gone, and a newcomer has heard of nobody else as a voter.
      cluster.stop(1, 2, 3, 4, 5, 6);
      cluster.start(2, 4, 5);
      cluster.start(7);
      cluster.log(7).follow(List.of(1), LogCluster.MEMBERS);
      assertThat(cluster.commit(7, "restarted")).isEqualTo(3);
      cluster.awaitVoters(4, 5, 6);
    }
  }

  @Test
  void replacesADeadVoterAndWaitsForAnAbsentNewcomer() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1, 2, 3)) {
      cluster.start(1, 2);
      cluster.want(1, 1, 2, 4);
      LogCluster.await(() -> cluster.probe(1).getVotersCount() == 2);
      assertThat(cluster.commit(2, "without the newcomer")).isOne();

      cluster.start(3, 4);

      cluster.awaitVoters(1, 2, 4);
      cluster.awaitJournals(cluster.journal(cluster.awaitLeader()).lines(), 4);
    }
  }

  @Test
  void aRemovedLeaderComesBackAfterTheLogWasPurged() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1)) {
      cluster.start(1, 2, 3);
      cluster.want(1, 2);
      cluster.awaitVoters(2);
      for (int i = 0; i < 140; i++) {
        cluster.commit(2, i + "x".repeat(5_000));
      }
      LogCluster.await(() -> cluster.files(2, "log_0-").isEmpty());

      cluster.want(1, 1, 2, 3);

      cluster.awaitVoters(1, 2, 3);
      cluster.awaitJournals(cluster.journal(2).lines(), 1, 3);
      assertThat(cluster.journal(3).restores()).isPositive();
    }
  }

  @Test
  void theLeaderFollowsItsMachineWhenItsNodeIsBehind() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1)) {
      cluster.start(1, 2);
      cluster.log(2).follow(List.of(1, 2), LogCluster.MEMBERS);

      cluster.commit(2, "voters 1 2");

      cluster.awaitVoters(1, 2);
    }
  }

  @Test
  void twoVotersThatRestartHalfwayThroughARemovalFinishIt() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1, 2)) {
      cluster.start(1, 2);
      int leader = cluster.awaitLeader();
      int leaver = cluster.others(leader)[0];
      cluster.dropAnswersOfLeavers(true);
      cluster.want(leader, leader);
      LogCluster.await(() -> cluster.isLeaving(leaver));
      assertThat(cluster.log(leaver).isVoting()).isTrue();
      cluster.stop(1, 2);
      cluster.dropAnswersOfLeavers(false);

      cluster.start(1, 2);

      cluster.awaitVoters(leader);
      assertThat(cluster.commit(leaver, "after")).isOne();
    }
  }

  @Test
  void aCallFromAnotherGroupIsRefusedAndStartsNoVoter() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1)) {
      cluster.start(2);
      RaftServiceBlockingStub stub = RaftServiceGrpc.newBlockingStub(cluster.group().channel(2));
      RaftExchangeRequest.Builder own =
          RaftExchangeRequest.newBuilder().setRecipient(cluster.group().recipient(2));
      RaftExchangeRequest.Builder foreign = own.clone();
      foreign.getRecipientBuilder().setClusterId(UUID.randomUUID().toString());

      assertThatThrownBy(() -> stub.exchange(foreign.build()))
          .hasMessageStartingWith("FAILED_PRECONDITION");
      assertThat(cluster.log(2).isVoting()).isFalse();

      assertThatThrownBy(() -> stub.exchange(own.build())).hasMessageStartingWith("UNAVAILABLE");
      LogCluster.await(cluster.log(2)::isVoting);
    }
  }

  @Test
  void theVoteOfAFounderWithAnEmptyLogCounts() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1, 2, 3)) {
      cluster.start(1, 2);
      cluster.commit(1, "first");
      cluster.awaitJournals(List.of("first"), 1, 2);
      cluster.stop(1, 2);

      cluster.start(3, 1);

      assertThat(cluster.commit(3, "second")).isOne();
    }
  }
}
