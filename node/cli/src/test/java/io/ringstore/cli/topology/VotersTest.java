package io.ringstore.cli.topology;

import static io.ringstore.cli.fixture.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.EmbeddedCluster;
import io.ringstore.cli.fixture.Ring;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The metadata group, on Ratis, as members come and go and when its majority is lost. */
@Timeout(180)
class VotersTest {
  @TempDir Path dir;

  @Test
  void theVotersFollowTheMembersUntilNoFounderIsLeft() throws Exception {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir, 3, "vnodes=8")) {
      new Ring(cluster.cli()).fill("3");
      IntStream.rangeClosed(4, 6).forEach(cluster::join);
      Ring ring = new Ring(cluster.cli());
      eventually(() -> assertThat(ring.states()).matches("(UN node\\d(, )?){6}"));
      assertThat(ring.voters()).hasSize(5);

      Cli.of(cluster.address(1)).ok("node decommission node1 node2 node3 --yes");
      for (int number = 1; number <= 3; number++) {
        assertThat(cluster.node(number).stopped().get()).isEmpty();
      }
      assertThat(ring.voters()).containsExactlyInAnyOrder("node4", "node5", "node6");
      ring.assertWhole(3);
      cluster.stop(4);
      eventually(() -> ring.cli().ok("keyspace create later --rf 1 --if-not-exists"));
    }
  }

  @Test
  void aLostMajorityIsFencedOffAndReplaced() throws Exception {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir, 3, "vnodes=8")) {
      Cli cli = Cli.of(cluster.address(3));
      Ring ring = new Ring(cli);
      ring.fill("3");
      cli.run("cluster recover node1 --yes").failed(1, "keep their majority");
      cli.run("cluster recover node1 node2 --yes").failed(1, "node1 is up");
      cluster.stop(1);
      cluster.stop(2);
      ring.await("DN node1, DN node2, UN node3");
      assertThat(cli.run("status").out()).contains("Keyspace k: 100.0% of the data lacks a quorum");
      eventually(
          () ->
              assertThat(cli.run("keyspace create more --rf 1").err()).contains("cluster recover"));

      cli.run("cluster recover node1 node2").failed(2, "--yes");
      assertThat(cli.ok("cluster recover node1 node2 --yes").out()).contains("voters are node3");
      cli.ok("keyspace create more --rf 1");
      assertThat(cli.run("status").out()).contains("node1: is fenced off");
      assertThat(cluster.startNode(1).stopped().get())
          .get()
          .asString()
          .contains("has been removed");

      cluster.join(4, "replace=node1");
      cluster.join(5, "replace=node2");
      // One replica of three need not have every acknowledged write.
      eventually(
          () ->
              assertThat(cli.ok("plan show").out())
                  .containsPattern("waits, since node[12] is down"));
      cli.ok("plan resume --accept-data-loss --yes");
      eventually(() -> assertThat(ring.states()).matches("(UN node[345](, )?){3}"));
      ring.assertWhole(3);
      assertThat(ring.voters()).containsExactlyInAnyOrder("node3", "node4", "node5");
    }
  }
}
