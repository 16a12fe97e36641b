package io.ringstore.client;

import static io.ringstore.client.ScriptedCluster.await;
import static io.ringstore.client.ScriptedCluster.get;
import static io.ringstore.client.ScriptedCluster.put;
import static io.ringstore.client.ScriptedCluster.refuse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.ring.EnvoyRing;
import io.ringstore.ring.EnvoyRing.Host;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Reason;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AffinityTest {
  @RegisterExtension final ScriptedCluster cluster = new ScriptedCluster();

  /** By affinity key. Each writes the row of that name, which shows whose a call is. */
  private final Map<String, RingstoreClient> callers = new TreeMap<>();

  @Test
  void killingOneOfFourCoordinatorsMovesItsCallersAndFewOthersAndFailsNoRequest() throws Exception {
    cluster.start("east");
    List<ScriptedNode> four = cluster.startCoordinators(4, "east");
    cluster.startCoordinators(1, "third");
    connect(24, settings -> settings);
    EnvoyRing<ScriptedNode> before = ring(four, 1, 1, 1, 1);
    awaitPinnedBy(before);

    ScriptedNode victim = before.host(EnvoyRing.hash("caller0"));
    victim.script =
        call -> {
          victim.crash(); // With a call in flight.
          return null;
        };
    List<ScriptedNode> three = four.stream().filter(node -> !node.equals(victim)).toList();
    EnvoyRing<ScriptedNode> after = ring(three, 1, 1, 1);
    awaitPinnedBy(after);

    List<Long> others =
        IntStream.range(0, 10_000)
            .mapToObj(i -> EnvoyRing.hash("caller" + i))
            .filter(hash -> !before.host(hash).equals(victim))
            .toList();
    assertThat(others.stream().filter(hash -> !before.host(hash).equals(after.host(hash))).count())
        .as("callers of the other three that move, about 13 in 100")
        .isLessThan(others.size() / 4);

    victim.stop();
    victim.script = ScriptedCluster::succeed;
    victim.start();
    awaitPinnedBy(before);
  }

  @Test
  void withoutTokenRoutingTheRingIsThatOfTheContactPointsByTheirWeights() throws Exception {
    cluster.start("east", "east", "east", "east");
    List<ScriptedNode> contacts = cluster.nodes.subList(0, 3);
    Map<String, Integer> weights =
        Map.of(cluster.node(1).address(), 3, cluster.node(2).address(), 0);
    connect(
        16,
        settings ->
            settings
                .contactPoints(contacts.stream().map(ScriptedNode::address).toList())
                .tokenAware(false)
                .affinityWeights(weights));

    awaitPinnedBy(ring(contacts.subList(0, 2), 1, 3));

    assertThat(cluster.node(3).affinityKeys).as("never dialled").isEmpty();
  }

  @Test
  void aRefusedRequestGoesToAnotherCoordinatorAndWithNoneLeftToAReplica() throws Exception {
    cluster.start("east");
    List<ScriptedNode> two = cluster.startCoordinators(2, "east");
    connect(1, settings -> settings);
    EnvoyRing<ScriptedNode> ring = ring(two, 1, 1);
    awaitPinnedBy(ring);
    RingstoreClient client = callers.get("caller0");

    ring.host(EnvoyRing.hash("caller0")).script = call -> refuse(Reason.NODE_UNAVAILABLE);
    await(
        () -> {
          cluster.forgetCalls();
          client.get(get("a"));
          return two.stream().allMatch(node -> node.calls.size() == 1);
        });

    two.forEach(ScriptedNode::crash);
    client.get(get("a"));
    assertThat(cluster.node(0).calls).isNotEmpty();
  }

  @Test
  void behindAProxyItSendsItsKeyAndOutwaitsTheProxysHealthChecks() throws Exception {
    cluster.start("east", "west");
    ScriptedNode proxy = new ScriptedNode(cluster);
    cluster.nodes.add(proxy);
    proxy.turnsAway.set(3);
    RingstoreClient client =
        cluster.client(
            settings ->
                settings
                    .contactPoints(proxy.address())
                    .tokenAware(false)
                    .localDatacenter("west")
                    .affinityKey("web 7"));

    client.mutate(put("a"));
    client.get(get("a", Consistency.LOCAL_QUORUM));

    assertThat(proxy.calls).hasSize(2);
    assertThat(proxy.affinityKeys).containsExactly("web 7");
    assertThat(cluster.node(0).affinityKeys).isEmpty();
    assertThat(cluster.node(1).affinityKeys).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " a", "a ", "a\nb", "zürich"})
  void refusesAKeyThatAHeaderWouldChange(String key) {
    assertThatThrownBy(() -> RingstoreClient.builder().affinityKey(key))
        .hasMessageContaining("printable ASCII");
  }

  private void connect(int count, UnaryOperator<ClientBuilder> settings) {
    for (int i = 0; i < count; i++) {
      String key = "caller" + i;
      callers.put(key, cluster.client(builder -> settings.apply(builder.affinityKey(key))));
    }
  }

  private static EnvoyRing<ScriptedNode> ring(List<ScriptedNode> nodes, int... weights) {
    return EnvoyRing.of(
        IntStream.range(0, nodes.size())
            .mapToObj(i -> new Host<>(nodes.get(i), nodes.get(i).address(), weights[i]))
            .toList());
  }

  /** All callers write, with no failure, until each write goes only where the ring says. */
  private void awaitPinnedBy(EnvoyRing<ScriptedNode> ring) {
    await(
        () -> {
          cluster.forgetCalls();
          callers.entrySet().stream()
              .map(caller -> caller.getValue().mutateAsync(put(caller.getKey())))
              .toList()
              .forEach(CompletableFuture::join);
          return cluster.nodes.stream()
              .allMatch(
                  node ->
                      node.calls.stream()
                          .map(call -> call.getMutate().getPartitionKey(0).getTextValue())
                          .allMatch(key -> ring.host(EnvoyRing.hash(key)).equals(node)));
        });
  }
}
