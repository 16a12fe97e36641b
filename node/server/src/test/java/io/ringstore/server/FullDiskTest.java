package io.ringstore.server;

import static io.ringstore.server.Requests.assertNotApplied;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static io.ringstore.server.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.NodeLoad;
import io.ringstore.v1.Reason;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class FullDiskTest {
  private static final String TABLE = "ks.t";

  @AutoClose private final TestCluster cluster = new TestCluster();

  @Test
  void aFullNodeRefusesWritesServesReadsAndResumesUnaided() {
    cluster.foundThree("min_free_disk=100MiB", "repair_interval=50ms");
    TestNode full = cluster.node(2);
    full.schema().createTable(simpleTable(TABLE));
    full.data().mutate(put(TABLE, 0, "before", Consistency.ALL));

    // Within the reserve, and then with nothing left at all, after which it opens its files again.
    for (long free : new long[] {99 << 20, 0}) {
      full.disk.usable = free;
      await("the guard", () -> load(full).getDiskFull());

      String value = "while " + free + " were free";
      assertThatThrownBy(() -> full.data().mutate(put(TABLE, 1, value, Consistency.ALL)))
          .hasMessageContaining("disk is full");
      full.data().mutate(put(TABLE, 2, value, Consistency.QUORUM));
      assertThat(full.read(TABLE, 0, Consistency.ONE)).isEqualTo("before");
      assertThat(full.read(TABLE, 2, Consistency.QUORUM)).isEqualTo(value);
      assertThat(full.read(TABLE, 2, Consistency.ONE)).isNotEqualTo(value);

      ClusterNode run = full.member();
      full.disk.usable = 1 << 30;
      await("the files to be opened again", () -> free > 0 || full.runsOtherThan(run));
      await("the missed row", () -> value.equals(readIfServing(full)));
    }

    cluster.nodes.forEach(node -> node.disk.usable = 50 << 20);
    await("every guard", () -> cluster.nodes.stream().allMatch(node -> load(node).getDiskFull()));
    // At ONE it waits for every refusal. A quorum gives up on the last if that is late.
    assertNotApplied(
        Status.Code.UNAVAILABLE,
        Reason.NOT_ENOUGH_REPLICAS,
        () -> full.data().mutate(put(TABLE, 3, "no", Consistency.ONE)));
  }

  private NodeLoad load(TestNode node) {
    return node.status().get(cluster.nodes.indexOf(node)).getLoad();
  }

  private static String readIfServing(TestNode node) {
    try {
      return node.read(TABLE, 2, Consistency.ONE);
    } catch (StatusRuntimeException reopening) {
      node.channel().resetConnectBackoff();
      return null;
    }
  }
}
