package io.ringstore.cli.topology;

import static io.ringstore.cli.fixture.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.EmbeddedCluster;
import io.ringstore.cli.fixture.Ring;
import io.ringstore.client.RingstoreClient;
import io.ringstore.server.Node;
import io.ringstore.server.disk.StoredNode;
import io.ringstore.v1.Consistency;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Who may be a member: wiped, removed and moved nodes, on real sockets and disks. */
@Timeout(120)
class IdentityTest {
  private static final String ALL_UP = "UN node1, UN node2, UN node3";

  private EmbeddedCluster cluster;
  private Ring ring;

  @BeforeEach
  void start(@TempDir Path dir) {
    cluster = EmbeddedCluster.start(dir, 3, "vnodes=8");
    ring = new Ring(cluster.cli());
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void aWipedNodeNeitherServesNorFoundsAClusterUntilItMayReplaceItself() throws Exception {
    ring.fill("3");
    // It hears of its past from peers that call it, from its seeds, or when it asks to join.
    for (String setting :
        List.of("seeds=", "seeds=" + cluster.address(2), "join=" + cluster.address(2))) {
      cluster.wipe(1);
      Node wiped = cluster.startNode(1, setting);
      Cli alone = Cli.of(cluster.address(1));
      assertThat(alone.run("cluster init", cluster.address(2)).status()).isEqualTo(1);
      assertThat(alone.run("get k.t id=1 --consistency one").status()).isEqualTo(1);
      assertThat(wiped.stopped().get()).get().asString().contains("bootstrap-node --replace node1");
      assertThat(StoredNode.read(cluster.dataDir(1)).cluster()).isNull();
    }
    ring.await("DN node1, UN node2, UN node3");

    cluster.wipe(1);
    cluster.startNode(1, "auto_replace=true");
    ring.await("UN node2, UN node3, UN node1");
    ring.assertWhole(3);
  }

  @Test
  void aRemovedNodeIsRefusedForGoodAndItsDataStaysOut() throws Exception {
    ring.fill("2");
    cluster.stop(3);
    ring.await("UN node1, UN node2, DN node3");
    ring.cli().ok("node remove node3 --yes --accept-data-loss");
    ring.assertWhole(2);
    ring.cli().ok("table truncate k.t --yes");

    assertThat(cluster.startNode(3).stopped().get())
        .get()
        .asString()
        .contains("node3 has been removed", "bootstrap-node --join");
    cluster.stop(3);
    // It remembers, and needs no peer to tell it again.
    assertThatThrownBy(() -> cluster.startNode(3)).hasMessageContaining("node3 has been removed");
    assertThat(ring.states()).isEqualTo("UN node1, UN node2");
    assertThat(ring.copies()).isZero();
  }

  @Test
  void membersMoveToOtherAddressesAndAClientFollows() throws Exception {
    ring.fill("3");
    try (RingstoreClient client =
        RingstoreClient.builder().contactPoints(cluster.address(1)).build()) {
      for (int number = 1; number <= 3; number++) {
        String moved = cluster.address(number + 3);
        cluster.stop(number % 3 + 1);
        cluster.startNode(number % 3 + 1, "listen=" + moved);
        eventually(() -> assertThat(cluster.cli().ok("status").out()).contains(moved));
        eventually(
            () ->
                assertThat(
                        client
                            .table("k.t")
                            .withConsistency(Consistency.ALL)
                            .partition(1)
                            .getAsync())
                    .succeedsWithin(Duration.ofSeconds(30)));
      }
    }
    assertThat(new Ring(cluster.cli()).states()).isEqualTo(ALL_UP);
  }
}
