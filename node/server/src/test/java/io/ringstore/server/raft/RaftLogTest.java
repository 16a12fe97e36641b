package io.ringstore.server.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.ByteString;
import io.ringstore.peer.v1.RaftProposeRequest;
import io.ringstore.peer.v1.RaftRecipient;
import io.ringstore.peer.v1.RaftServiceGrpc;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RaftLogTest {
  private static final Duration BRIEFLY = Duration.ofMillis(200);

  @TempDir Path dir;

  @Test
  void anyMemberCommitsAndEveryVoterAppliesInOneOrder() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1, 2, 3)) {
      CompletableFuture<ByteString> early = cluster.submit(2, "early", LogCluster.PATIENCE);
      cluster.start(1, 2, 3, 4);
      assertThat(early.join().toStringUtf8()).isEqualTo("0");
      int leader = cluster.awaitLeader();
      String largest = "x".repeat(RaftLog.MAX_COMMAND_BYTES);

      assertThat(cluster.commit(leader, "leader")).isEqualTo(1);
      assertThat(cluster.commit(cluster.others(leader)[0], "follower")).isEqualTo(2);
      assertThat(cluster.commit(4, largest)).isEqualTo(3);
      assertThatIllegalArgumentException().isThrownBy(() -> cluster.commit(4, largest + "x"));

      cluster.awaitJournals(List.of("early", "leader", "follower", largest), 1, 2, 3);
      assertThat(cluster.journal(4).lines()).isEmpty();
      assertThat(cluster.dir(4)).doesNotExist();
    }
  }

  @Test
  void theOthersCarryOnWithoutTheLeaderWhichThenCatchesUp() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1, 2, 3)) {
      cluster.start(1, 2, 3, 4);
      cluster.commit(4, "before");
      cluster.awaitJournals(List.of("before"), 1, 2, 3);
      int leader = cluster.awaitLeader();

      cluster.stop(leader);
      assertThat(cluster.commit(4, "after")).isEqualTo(1);
      cluster.start(leader);

      cluster.awaitJournals(List.of("before", "after"), 1, 2, 3);
    }
  }

  @Test
  void aLaggingVoterGetsASnapshotAndAllRecoverAfterARestart() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1, 2, 3)) {
      cluster.start(1, 2);
      List<String> lines = new ArrayList<>();
      // Enough for a snapshot of more than one chunk, with more entries after it.
      for (int i = 0; i < 300; i++) {
        lines.add(i + "x".repeat(5_000));
        cluster.commit(1, lines.get(i));
      }
      LogCluster.await(() -> cluster.files(1, "log_0-").isEmpty());
      LogCluster.await(() -> cluster.files(2, "log_0-").isEmpty());

      cluster.start(3);
      cluster.awaitJournals(lines, 3);
      assertThat(cluster.journal(3).restores()).isPositive();

      cluster.stop(1, 2, 3);
      cluster.start(1, 3);
      assertThat(cluster.commit(3, "restarted")).isEqualTo(lines.size());
      lines.add("restarted");
      cluster.awaitJournals(lines, 1, 3);
    }
  }

  @Test
  void withoutAMajorityAFailureSaysWhetherTheCommandMayStillBeApplied() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1, 2, 3)) {
      cluster.start(1, 2, 3, 4);
      cluster.commit(1, "first");
      cluster.awaitJournals(List.of("first"), 1, 2, 3);
      int leader = cluster.awaitLeader();
      int[] followers = cluster.others(leader);
      // Holding the leader's machine lets the command commit, but keeps back the confirmation.
      synchronized (cluster.journal(leader)) {
        CompletableFuture<ByteString> doubtful = cluster.submit(4, "doubtful", LogCluster.PATIENCE);
        cluster.awaitJournals(List.of("first", "doubtful"), followers);
        cluster.stop(4);
        assertThat(failure(doubtful).maybeApplied()).isTrue();
      }

      cluster.stop(followers);
      LogCluster.await(() -> !cluster.leads(leader));
      RaftUnavailableException refused = failure(cluster.submit(leader, "refused", BRIEFLY));
      cluster.start(followers[0]);
      cluster.commit(leader, "last");

      assertThat(refused.maybeApplied()).isFalse();
      assertThat(refused).hasMessageContaining("no leader").hasMessageContaining("2 are needed");
      cluster.awaitJournals(List.of("first", "doubtful", "last"), leader, followers[0]);
    }
  }

  @Test
  void callsAreRefusedBeforeTheStartAndWhenMeantForAnother() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1)) {
      RaftRecipient right = cluster.group().recipient(1);
      RaftRecipient foreign = right.toBuilder().setClusterId(UUID.randomUUID().toString()).build();

      assertThatThrownBy(() -> propose(cluster, right)).hasMessageStartingWith("UNAVAILABLE");
      cluster.start(1);
      cluster.awaitLeader();
      for (RaftRecipient wrong : List.of(foreign, cluster.group().recipient(2))) {
        assertThatThrownBy(() -> propose(cluster, wrong))
            .hasMessageStartingWith("FAILED_PRECONDITION: this is member 1 of cluster");
      }

      assertThat(cluster.commit(1, "first")).isZero();
    }
  }

  @Test
  void submissionsAreBoundedAndEndWithTheLog() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1)) {
      assertThat(failure(cluster.submit(1, "early", BRIEFLY))).hasMessageContaining("not started");
      List<CompletableFuture<ByteString>> waiting =
          Stream.generate(() -> cluster.submit(1, "x", LogCluster.PATIENCE)).limit(200).toList();
      assertThat(failure(waiting.get(199))).hasMessageContaining("too many");

      cluster.log(1).close();

      assertThat(failure(waiting.get(0))).hasMessage("the node is stopping");
      assertThat(waiting).allSatisfy(each -> assertThat(failure(each).maybeApplied()).isFalse());
      assertThat(failure(cluster.submit(1, "late", BRIEFLY))).hasMessage("the node is stopping");
    }
  }

  @Test
  void recoversFromACrashWhileFormattingOrInstallingASnapshot() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1)) {
      Path storage = cluster.dir(1).resolve(cluster.group().clusterId().toString());
      Files.createFile(
          Files.createDirectories(storage.resolve("current")).resolve("raft-meta.tmp"));
      cluster.start(1);
      cluster.commit(1, "first");
      cluster.stop(1);

      Files.move(storage.resolve("sm"), storage.resolve("sm.tmp20270104-120000_000"));
      cluster.start(1);

      assertThat(cluster.journal(1).restores()).isOne();
      assertThat(cluster.commit(1, "second")).isOne();
    }
  }

  @Test
  void aVoterWhoseLogCannotBeWrittenStartsOver() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1)) {
      cluster.start(1);
      cluster.commit(1, "first");
      // The next segment cannot be created, until a start clears these away as empty ones.
      Path segment = cluster.files(1, "log_inprogress_").get(0);
      for (int index = 2; index < 20; index++) {
        Files.createSymbolicLink(
            segment.resolveSibling("log_inprogress_" + index), dir.resolve("missing/segment"));
      }

      assertThat(cluster.commit(1, "x".repeat(300_000))).isOne();
      assertThat(cluster.commit(1, "third")).isEqualTo(2);
      assertThat(cluster.journal(1).restores()).isPositive();
    }
  }

  @Test
  void aDamagedSnapshotFailsTheStartUntilItIsMended() throws Exception {
    try (LogCluster cluster = new LogCluster(dir, 1)) {
      cluster.start(1);
      cluster.commit(1, "first");
      cluster.stop(1);
      Path snapshot = cluster.files(1, "snapshot.").get(0);
      byte[] sound = Files.readAllBytes(snapshot);
      Files.writeString(snapshot, "worst");

      assertThatThrownBy(() -> cluster.start(1))
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContaining(snapshot + " did not match stored MD5");

      Files.write(snapshot, sound);
      assertThat(cluster.commit(1, "second")).isOne();
    }
  }

  private static void propose(LogCluster cluster, RaftRecipient recipient) {
    RaftServiceGrpc.newBlockingStub(cluster.group().channel(1))
        .propose(
            RaftProposeRequest.newBuilder()
                .setRecipient(recipient)
                .setCommand(ByteString.copyFromUtf8("stray"))
                .build());
  }

  private static RaftUnavailableException failure(CompletableFuture<ByteString> submission) {
    Throwable thrown = catchThrowable(submission::join);
    assertThat(thrown).hasCauseInstanceOf(RaftUnavailableException.class);
    return (RaftUnavailableException) thrown.getCause();
  }
}
