package io.ringstore.ring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PlacementTest {
  /** Topologies, probe tokens, and the replicas that Cassandra 5.0.9 gives them. */
  static Stream<Named<JsonNode>> topologies() throws IOException {
    try (InputStream in = PlacementTest.class.getResourceAsStream("/placement.json")) {
      return new ObjectMapper()
          .readTree(in)
          .get("topologies")
          .valueStream()
          .map(topology -> Named.of(topology.get("name").asText(), topology));
    }
  }

  @ParameterizedTest
  @MethodSource("topologies")
  void matchesCassandra(JsonNode topology) {
    // SimpleStrategy is the same rule with every node in one rack of one data centre.
    boolean simple = topology.get("strategy").asText().equals("SimpleStrategy");
    List<RingNode> nodes = new ArrayList<>();
    for (JsonNode node : topology.get("nodes")) {
      nodes.add(
          new RingNode(
              node.get("id").asText(),
              simple ? "replication_factor" : node.get("dc").asText(),
              simple ? "" : node.get("rack").asText(),
              node.get("tokens").valueStream().mapToLong(PlacementTest::token).toArray()));
    }
    Map<String, Integer> rfByDc = new HashMap<>();
    topology.get("replication").forEachEntry((dc, rf) -> rfByDc.put(dc, rf.asInt()));
    TokenRing ring = TokenRing.of(nodes);
    Placement placement = Placement.of(ring, rfByDc);

    assertThat(topology.get("probes")).isNotEmpty();
    for (JsonNode probe : topology.get("probes")) {
      int[] replicas = placement.replicas(ring.rangeOf(token(probe.get("token"))));
      assertThat(Arrays.stream(replicas).mapToObj(node -> nodes.get(node).name()))
          .as(probe.toString())
          .isEqualTo(probe.get("replicas").valueStream().map(JsonNode::asText).toList());
    }
  }

  @Test
  void agreesWithWalkingTheRingOnRandomTopologies() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      int racks = 1 + random.nextInt(5);
      List<RingNode> nodes = new ArrayList<>();
      for (int i = random.nextInt(12); i >= 0; i--) {
        long[] tokens = random.longs(i == 0 ? 1 : random.nextInt(5)).toArray();
        nodes.add(
            new RingNode("n" + i, "dc" + random.nextInt(2), "r" + random.nextInt(racks), tokens));
      }
      Map<String, Integer> rfByDc = Map.of("dc0", random.nextInt(7), "dc1", random.nextInt(4));
      TokenRing ring = TokenRing.of(nodes);
      Placement placement = Placement.of(ring, rfByDc);

      for (int range = 0; range < ring.size(); range++) {
        assertThat(placement.replicas(range))
            .as("seed %s", seed)
            .isEqualTo(walk(ring, range, rfByDc));
      }
    }
  }

  @Test
  void equalReplicaListsAreOneArrayAndOwnershipCountsEveryReplica() {
    long quarter = 1L << 62;
    TokenRing ring =
        TokenRing.of(
            List.of(
                new RingNode("a", "dc", "r", new long[] {-quarter, 0}),
                new RingNode("b", "dc", "r", new long[] {quarter}),
                new RingNode("c", "dc", "r", new long[] {quarter + quarter / 2})));
    Placement placement = Placement.of(ring, Map.of("dc", 2));

    assertThat(placement.replicas(0)).containsExactly(0, 1).isSameAs(placement.replicas(1));
    assertThat(placement.ownership()).containsExactly(0.75, 0.875, 0.375);
  }

  /** The rule as it is usually stated: go up the ring, and take each node that is allowed. */
  private static int[] walk(TokenRing ring, int start, Map<String, Integer> rfByDc) {
    List<RingNode> chosen = new ArrayList<>();
    for (int step = 0; step < ring.size(); step++) {
      RingNode node = ring.nodes().get(ring.owner((start + step) % ring.size()));
      List<RingNode> trial =
          Stream.concat(chosen.stream(), Stream.of(node))
              .filter(other -> other.dc().equals(node.dc()))
              .toList();
      int rf = rfByDc.get(node.dc());
      long repeats = trial.size() - racks(trial, node.dc());
      if (!chosen.contains(node)
          && trial.size() <= rf
          && repeats <= Math.max(0, rf - racks(ring.nodes(), node.dc()))) {
        chosen.add(node);
      }
    }
    return IntStream.range(0, chosen.size())
        .map(i -> ring.nodes().indexOf(chosen.get(i)))
        .toArray();
  }

  private static long racks(List<RingNode> nodes, String dc) {
    return nodes.stream()
        .filter(node -> node.dc().equals(dc) && node.vnodes() > 0)
        .map(RingNode::rack)
        .distinct()
        .count();
  }

  private static long token(JsonNode text) {
    return Long.parseLong(text.asText());
  }
}
