package io.ringstore.client;

import static io.ringstore.client.ScriptedCluster.await;
import static io.ringstore.client.ScriptedCluster.put;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.v1.Cluster;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OtherClustersTest {
  @RegisterExtension final ScriptedCluster cluster = new ScriptedCluster();

  private RingstoreClient client;

  @BeforeEach
  void start() throws Exception {
    cluster.start("east", "east");
    client = cluster.connectedClient();
  }

  @Test
  void aNodeOfAnotherClusterAtAKnownAddressGetsNoCallAndLeadsNowhere() {
    cluster.node(0).foreign = other().setEpoch(99).build();
    await(() -> client.routes().all().stream().anyMatch(Link::isForeign));

    IntStream.range(0, 20).forEach(key -> client.mutate(put("key" + key)));

    assertThat(cluster.node(0).calls).isEmpty();
    assertThat(client.routes().isOrdinary(ScriptedCluster.TABLE)).isTrue();
  }

  @Test
  void aClusterThatIsFoundedAnewAtTheContactPointIsFollowed() {
    cluster.metadata = other().build();

    await(() -> !client.routes().isOrdinary(ScriptedCluster.TABLE));

    assertThat(client.mutate(put("a")).getStampMicros()).isPositive();
  }

  private Cluster.Builder other() {
    return cluster.metadata.toBuilder().setId("other").clearTables();
  }
}
