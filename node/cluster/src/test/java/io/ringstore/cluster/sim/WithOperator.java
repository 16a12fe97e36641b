package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import io.ringstore.cluster.NodeSettings;
import io.ringstore.v1.Availability;
import io.ringstore.v1.GetStatusRequest;
import java.util.List;
import java.util.stream.IntStream;

/** A simulated cluster with its operator, and the steps that tests of plans share. */
abstract class WithOperator {
  /** No background repair, so that whatever arrives was moved by the plan. */
  SimCluster cluster = SimCluster.ofThree(SimCluster.NO_HEALING);

  Operator operator = new Operator(cluster);

  void use(int nodes, int replicas, NodeSettings settings) {
    cluster = new SimCluster(new Timeline(1), nodes, replicas, 4, settings);
    operator = new Operator(cluster);
  }

  void fill(int partitions) {
    IntStream.range(0, partitions)
        .forEach(partition -> cluster.write(1, Calls.put(partition, 0, partition)));
  }

  void destroy(int node) {
    cluster.node(node).destroy();
    cluster.timeline.runFor(300 * Timeline.MILLIS);
  }

  int[] replicasOf(int partition) {
    return cluster
        .metadata()
        .replicas(cluster.table(), cluster.table().token(List.of(Calls.number(partition))));
  }

  int partitionOn(int node) {
    return IntStream.range(0, 100)
        .filter(partition -> Ints.contains(replicasOf(partition), node))
        .findFirst()
        .orElseThrow();
  }

  Availability availability(List<String> down) {
    return cluster
        .await(
            cluster
                .node(3)
                .process
                .node
                .status(GetStatusRequest.newBuilder().addAllAssumeDown(down).build()))
        .getAvailability(0);
  }

  void assertReadable(int partitions, int coordinator) {
    for (int partition = 0; partition < partitions; partition++) {
      assertThat(cluster.query(coordinator, Calls.query(partition)))
          .containsExactly("0=" + partition);
    }
  }

  /** Every row is on each of its replicas, and on no other node. */
  void assertHolds(int partitions, int replicas) {
    assertThat(cluster.replicasAreIdentical()).isTrue();
    assertThat(
            cluster.members().stream().mapToLong(node -> cluster.load(node.number).getRows()).sum())
        .isEqualTo((long) partitions * replicas);
    assertReadable(partitions, cluster.members().get(0).number);
  }
}
