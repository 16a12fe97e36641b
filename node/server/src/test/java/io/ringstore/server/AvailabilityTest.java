package io.ringstore.server;

import static io.ringstore.server.Requests.assertNotApplied;
import static io.ringstore.server.Requests.message;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.grpc.Status;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.CreateKeyspaceRequest;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Reason;
import java.util.EnumSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class AvailabilityTest {
  private static final String TABLE = "ks.t";

  @AutoClose private final TestCluster cluster = new TestCluster();
  private int nextKey;

  @Test
  void eachLevelWorksExactlyWhileItsReplicasAreUpInTwoDataCentres() {
    Stream.of("east", "east", "east", "west", "west")
        .forEach(dc -> cluster.add("dc=" + dc, "threads=2"));
    TestNode east = cluster.node(0);
    TestNode west = cluster.node(3);
    cluster.init(west);
    east.schema()
        .createKeyspace(
            message(
                CreateKeyspaceRequest.class,
                "keyspace { name: 'ks' replication { key: 'east' value: 3 } replication { key: 'west' value: 2 } }"));
    east.schema().createTable(simpleTable(TABLE));

    assertLevels(east, "ONE QUORUM ALL LOCAL_ONE LOCAL_QUORUM EACH_QUORUM");
    assertLevels(west, "ONE QUORUM ALL LOCAL_ONE LOCAL_QUORUM EACH_QUORUM");
    cluster.stop(cluster.node(2));
    assertLevels(east, "ONE QUORUM LOCAL_ONE LOCAL_QUORUM EACH_QUORUM");
    cluster.stop(cluster.node(4));
    assertLevels(east, "ONE QUORUM LOCAL_ONE LOCAL_QUORUM");
    assertLevels(west, "ONE QUORUM LOCAL_ONE");
    cluster.stop(west);
    assertLevels(east, "ONE LOCAL_ONE LOCAL_QUORUM");
    cluster.stop(cluster.node(1));
    assertLevels(east, "ONE LOCAL_ONE");
  }

  @Test
  void readsAndWritesGoOnWithNoMetadataMajorityEvenAfterARestart() {
    cluster.foundThree();
    TestNode last = cluster.node(2);
    last.schema().createTable(simpleTable(TABLE));
    last.data().mutate(put(TABLE, -1, "before", Consistency.ALL));
    cluster.nodes.forEach(TestNode::stop);
    cluster.start(last);

    assertThat(last.read(TABLE, -1, Consistency.ONE)).isEqualTo("before");
    assertLevels(last, "ONE LOCAL_ONE");
    assertThat(
            assertNotApplied(
                Status.Code.UNAVAILABLE,
                Reason.NOT_ENOUGH_REPLICAS,
                () -> last.read(TABLE, 0, Consistency.QUORUM)))
        .isEqualTo("QUORUM needs 2 of 3 replicas, but 1 is alive (down: node1, node2)");
    assertNotApplied(
        Status.Code.UNAVAILABLE,
        Reason.METADATA_UNAVAILABLE,
        () -> last.schema().createTable(simpleTable("ks.later")));

    cluster.start(cluster.node(0));
    assertThat(last.schema().createTable(simpleTable("ks.later")).getName()).isEqualTo("ks.later");
  }

  /** The named levels write and read back. The others are refused, and leave nothing behind. */
  private void assertLevels(TestNode node, String working) {
    for (Consistency level : EnumSet.range(Consistency.ONE, Consistency.EACH_QUORUM)) {
      int k = nextKey++;
      MutateRequest write = put(TABLE, k, "v" + k, level);
      if (!Splitter.on(' ').splitToList(working).contains(level.name())) {
        assertNotApplied(
            Status.Code.UNAVAILABLE, Reason.NOT_ENOUGH_REPLICAS, () -> node.data().mutate(write));
        assertNotApplied(
            Status.Code.UNAVAILABLE, Reason.NOT_ENOUGH_REPLICAS, () -> node.read(TABLE, k, level));
        assertThat(node.read(TABLE, k, Consistency.ONE)).isNull();
        continue;
      }
      node.data().mutate(write);
      if (level == Consistency.ONE || level == Consistency.LOCAL_ONE) {
        TestCluster.await(
            "a write at " + level + " to show", () -> node.read(TABLE, k, level) != null);
      } else {
        assertThat(node.read(TABLE, k, level)).as("at %s", level).isEqualTo("v" + k);
      }
    }
  }
}
