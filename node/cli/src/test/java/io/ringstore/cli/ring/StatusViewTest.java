package io.ringstore.cli.ring;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.NodeLoad;
import io.ringstore.v1.NodeStatus;
import org.junit.jupiter.api.Test;

class StatusViewTest {
  @Test
  void aNodeThatTakesNoWritesIsUnhealthy() {
    assertThat(isHealthy(NodeLoad.newBuilder())).isTrue();
    assertThat(isHealthy(NodeLoad.newBuilder().setDiskFull(true))).isFalse();
    assertThat(isHealthy(NodeLoad.newBuilder().setStoreFailed(true))).isFalse();
  }

  private static boolean isHealthy(NodeLoad.Builder load) {
    NodeStatus node = NodeStatus.newBuilder().setUp(true).setLoad(load).build();
    return new StatusView(ClusterStatus.newBuilder().addNodes(node).build(), "").isHealthy();
  }
}
