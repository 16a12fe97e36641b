package io.ringstore.server;

import static io.ringstore.server.Requests.assertNotApplied;
import static io.ringstore.server.Requests.keyspace;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.InitClusterRequest;
import io.ringstore.v1.InitClusterResponse;
import io.ringstore.v1.Member;
import io.ringstore.v1.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class FoundingTest {
  @AutoClose private final TestCluster cluster = new TestCluster();

  @Test
  void initWaitsForEveryFounderAndIsSafeToRepeat() {
    TestNode first = cluster.add();
    TestNode second = cluster.add();
    assertNotInitialized(first);

    second.stop();
    assertThat(
            assertNotApplied(
                Status.Code.UNAVAILABLE, Reason.NODE_UNAVAILABLE, () -> cluster.init(first)))
        .contains(second.address());
    assertNotInitialized(first);

    second.start();
    InitClusterResponse founded = cluster.init(first);
    assertThat(founded.getCreated()).isTrue();
    assertThat(founded.getCluster().getMembersList())
        .map(Member::getName)
        .containsExactly("node1", "node2");
    for (TestNode node : cluster.nodes) {
      assertThat(cluster.init(node)).isEqualTo(founded.toBuilder().setCreated(false).build());
    }
  }

  @Test
  void aWipedNodeNeitherServesNorFoundsACluster() throws IOException {
    cluster.foundThree();
    TestNode wiped = cluster.node(0);
    TestNode member = cluster.node(1);
    member.schema().createTable(simpleTable("ks.t"));
    member.data().mutate(put("ks.t", 1, "kept", Consistency.ALL));
    cluster.stop(wiped);
    MoreFiles.deleteRecursively(wiped.directory, RecursiveDeleteOption.ALLOW_INSECURE);
    // At its old address, a peer's link would make it stop before it is asked anything.
    wiped.move();
    wiped.start();

    for (TestNode through : List.of(wiped, member)) {
      assertThat(
              assertNotApplied(
                  Status.Code.FAILED_PRECONDITION, Reason.CONFLICT, () -> cluster.init(through)))
          .contains("node1 is no member");
    }
    assertNotInitialized(wiped);
    assertNotApplied(
        Status.Code.UNAVAILABLE,
        Reason.NOT_ENOUGH_REPLICAS,
        () -> member.read("ks.t", 1, Consistency.ALL));
    assertThat(member.read("ks.t", 1, Consistency.QUORUM)).isEqualTo("kept");
  }

  @Test
  void aNodeThatCannotStoreWhatItJoinsStops() throws IOException {
    TestNode founder = cluster.add();
    TestNode joiner = cluster.add("join=" + founder.address());
    Files.createDirectory(joiner.directory.resolve("metadata.new"));

    founder.admin().initCluster(InitClusterRequest.getDefaultInstance());

    assertThat(joiner.awaitRefusal()).startsWith("cannot join").contains("metadata.new");
  }

  private static void assertNotInitialized(TestNode node) {
    assertThat(node.health()).isEqualTo(ServingStatus.NOT_SERVING);
    assertNotApplied(
        Status.Code.FAILED_PRECONDITION,
        Reason.NOT_INITIALIZED,
        () -> node.read("ks.t", 1, Consistency.ONE));
    assertNotApplied(
        Status.Code.FAILED_PRECONDITION,
        Reason.NOT_INITIALIZED,
        () -> node.schema().createKeyspace(keyspace("ks", 1)));
  }
}
