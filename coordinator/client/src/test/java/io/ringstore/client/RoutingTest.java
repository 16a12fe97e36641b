package io.ringstore.client;

import static io.ringstore.client.ScriptedCluster.TABLE;
import static io.ringstore.client.ScriptedCluster.await;
import static io.ringstore.client.ScriptedCluster.failureOf;
import static io.ringstore.client.ScriptedCluster.get;
import static io.ringstore.client.ScriptedCluster.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Reason;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RoutingTest {
  @RegisterExtension final ScriptedCluster cluster = new ScriptedCluster();

  @Test
  void followsTheReplicasWhenTheEpochRises() throws Exception {
    cluster.start("east", "east", "east");
    RingstoreClient client = cluster.connectedClient();
    Cluster.Builder next = cluster.metadata.toBuilder().setEpoch(2);
    next.getKeyspacesBuilder(0).putReplication("east", 1);
    cluster.metadata = next.build();
    Metadata metadata = Metadata.of(cluster.metadata);
    TableSchema table = metadata.findTable(TABLE);

    await(
        () ->
            IntStream.range(0, 60)
                .allMatch(
                    i -> {
                      cluster.forgetCalls();
                      client.get(get("key" + i));
                      long token = table.token(List.of(Values.of("key" + i)));
                      return cluster.node(metadata.replicas(table, token)[0] - 1).calls.size() == 1;
                    }));
  }

  @Test
  void onlyLevelsThatAreNotLocalLeaveTheLocalDataCentre() throws Exception {
    cluster.start("west", "east");
    RingstoreClient client = cluster.client(settings -> settings.localDatacenter("east"));
    client.get(get("a", Consistency.LOCAL_ONE));
    for (int i = 0; i < 20; i++) {
      client.get(get("key" + i));
    }
    assertThat(cluster.node(0).calls).isEmpty();

    cluster.node(1).stop();

    assertThat(failureOf(() -> client.get(get("a", Consistency.LOCAL_QUORUM))).reason())
        .isEqualTo(Reason.NODE_UNAVAILABLE);
    assertThat(cluster.node(0).calls).isEmpty();
    client.get(get("a"));
    assertThat(cluster.node(0).calls).isNotEmpty();
  }

  @Test
  void keepsItsDataCentreWhenTheContactPointLeaves() throws Exception {
    cluster.start("east", "east", "west");
    RingstoreClient client = cluster.client(settings -> settings);
    client.get(get("a", Consistency.LOCAL_ONE));
    ScriptedNode moved = new ScriptedNode(cluster);
    cluster.nodes.add(moved);
    Cluster.Builder next = cluster.metadata.toBuilder().setEpoch(2).removeMembers(0);
    next.getKeyspacesBuilder(0).putReplication("east", 1);
    next.getMembersBuilder(0).setAddress(moved.address());
    cluster.metadata = next.build();
    cluster.node(0).stop();

    cluster.awaitUseOf(client, List.of(moved));
    client.get(get("a", Consistency.LOCAL_ONE));
    assertThat(moved.calls).isNotEmpty().isEqualTo(cluster.calls);
  }

  @Test
  void shunsAFencedNodeThoughItAnswersAndIsTheContactPoint() throws Exception {
    cluster.start("east", "east");
    RingstoreClient client = cluster.connectedClient();
    Cluster.Builder next = cluster.metadata.toBuilder().setEpoch(2);
    next.getMembersBuilder(0).setFenced(true);
    cluster.metadata = next.build();
    cluster.node(1).script = call -> refuse(Reason.NOT_ENOUGH_REPLICAS);

    // Until the client hears of the fence, the fenced node answers in the other's place.
    await(() -> client.getAsync(get("a")).handle((row, error) -> error != null).join());
    cluster.forgetCalls();
    assertThat(failureOf(() -> client.get(get("b"))).reason())
        .isEqualTo(Reason.NOT_ENOUGH_REPLICAS);
    assertThat(cluster.node(0).calls).isEmpty();
  }

  @Test
  void namesALocalDataCentreThatHasNoNodes() throws Exception {
    cluster.start("east");
    RingstoreClient client = cluster.client(settings -> settings.localDatacenter("esat"));

    assertThat(failureOf(() -> client.get(get("a", Consistency.LOCAL_ONE))))
        .hasMessageContaining("'esat'");
  }

  @Test
  void withoutTokenRoutingUsesOnlyTheContactPoints() throws Exception {
    cluster.start("east", "east", "east");
    RingstoreClient client = cluster.client(settings -> settings.tokenAware(false));
    // A local level waits for the metadata, so from here on the client knows of the other nodes.
    client.get(get("a", Consistency.LOCAL_ONE));
    cluster.node(0).script = call -> refuse(Reason.NOT_ENOUGH_REPLICAS);

    assertThat(failureOf(() -> client.get(get("a"))).reason())
        .isEqualTo(Reason.NOT_ENOUGH_REPLICAS);
    assertThat(cluster.node(0).calls).isEqualTo(cluster.calls);
  }

  @Test
  void leavesItToTheNodeToRefuseAKeyOfTheWrongType() throws Exception {
    cluster.start("east");
    RingstoreClient client = cluster.client(settings -> settings);
    client.get(get("a", Consistency.LOCAL_ONE));
    cluster.forgetCalls();
    cluster.script(call -> refuse(Reason.INVALID_VALUE));

    assertThat(failureOf(() -> client.table(TABLE).partition(7).get()))
        .hasMessage("scripted INVALID_VALUE");
    assertThat(cluster.calls).hasSize(1);
  }
}
