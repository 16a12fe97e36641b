package io.ringstore.ring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokenAllocatorTest {
  private static final double BOUND = 1.002;

  @ParameterizedTest(name = "{0} nodes in {1} racks")
  @CsvSource({"6,1", "12,1", "100,1", "6,3", "12,3", "100,3"})
  void foundersAreBalanced(int count, int racks) {
    List<RingNode> nodes = grow(List.of(), count, equalIn(racks));

    assertBalanced(nodes);
    assertGoodInOtherWays(nodes);
  }

  @ParameterizedTest(name = "{0} racks")
  @ValueSource(ints = {1, 3})
  void nodesThatJoinOneByOneAreBalancedAtEveryStep(int racks) {
    List<RingNode> nodes = List.of();
    while (nodes.size() < 100) {
      nodes = grow(nodes, 1, equalIn(racks));
      assertBalanced(nodes);
    }
    assertGoodInOtherWays(nodes);
  }

  @ParameterizedTest(name = "{0} racks")
  @ValueSource(ints = {1, 3})
  void nodesThatJoinTogetherAreBalanced(int racks) {
    List<RingNode> nodes = List.of();
    for (int size : List.of(3, 6, 12, 30)) {
      nodes = grow(nodes, size - nodes.size(), equalIn(racks));
      assertBalanced(nodes);
    }
    assertGoodInOtherWays(nodes);
    assertBalanced(grow(grow(List.of(), 94, equalIn(racks)), 6, equalIn(racks)));
  }

  @Test
  void sharesFollowVnodeCounts() {
    IntFunction<Newcomer> mixed = i -> new Newcomer("n" + i, "dc1", "rack1", 128 << (i % 3));
    List<RingNode> nodes = grow(List.of(), 12, mixed);
    assertBalanced(nodes);

    for (int joined = 0; joined < 3; joined++) {
      nodes = grow(nodes, 1, mixed);
      assertBalanced(nodes);
    }
  }

  @Test
  void eachDataCentreIsBalancedOnItsOwn() {
    IntFunction<Newcomer> alternating = i -> new Newcomer("n" + i, "dc" + i % 2, "rack1", 256);

    List<RingNode> nodes = grow(grow(List.of(), 9, alternating), 4, alternating);

    assertThat(nodes.subList(9, 13))
        .extracting(RingNode::name)
        .containsExactly("n9", "n10", "n11", "n12");
    for (String dc : List.of("dc0", "dc1")) {
      assertThat(imbalance(nodes, 3, node -> node.dc().equals(dc))).isLessThan(BOUND);
    }
  }

  @Test
  void joinsEvenOutRandomTokens() {
    Random random = new Random(1);
    List<RingNode> nodes =
        IntStream.range(0, 12)
            .mapToObj(i -> equalIn(1).apply(i).withTokens(random.longs(256).toArray()))
            .toList();
    assertThat(imbalance(nodes, 3, node -> true)).isGreaterThan(1.03);

    assertBalanced(grow(nodes, 2, equalIn(1)));
  }

  @Test
  void anyTopologyGetsItsCountOfDistinctTokens() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      // Tokens that are packed together, around the one value that must never be allocated.
      long[] packed = LongStream.range(1, random.nextInt(5)).map(i -> Long.MAX_VALUE - i).toArray();
      List<RingNode> nodes = new ArrayList<>(List.of(new RingNode("old", "dc0", "r0", packed)));
      for (int round = 0; round < 4; round++) {
        List<Newcomer> newcomers = new ArrayList<>();
        for (int i = random.nextInt(3); i >= 0; i--) {
          String dc = "dc" + random.nextInt(2);
          newcomers.add(new Newcomer("n", dc, "r" + random.nextInt(4), 1 + random.nextInt(4)));
        }

        List<RingNode> added = TokenAllocator.allocate(nodes, newcomers, 1 + random.nextInt(7));

        assertThat(added.stream().map(RingNode::vnodes))
            .isEqualTo(newcomers.stream().map(Newcomer::vnodes).toList());
        nodes.addAll(added);
      }
      assertThat(TokenRing.sortedTokens(nodes))
          .as("seed %s", seed)
          .doesNotHaveDuplicates()
          .doesNotContain(Long.MIN_VALUE);
    }
  }

  @Test
  void aTokenThatAnotherDataCentreHoldsIsPassedOver() {
    List<Newcomer> newcomer = List.of(new Newcomer("new", "dc1", "r", 1));
    RingNode elsewhere = new RingNode("old", "dc2", "r", new long[] {0});
    long wanted = TokenAllocator.allocate(List.of(elsewhere), newcomer, 3).get(0).tokens()[0];
    RingNode inTheWay = new RingNode("old", "dc2", "r", new long[] {wanted});

    assertThat(TokenAllocator.allocate(List.of(inTheWay), newcomer, 3).get(0).tokens())
        .containsExactly(wanted + 1);
  }

  /** Voters replay allocations, so other results would make two versions disagree on the ring. */
  @Test
  void resultsNeverChange() {
    List<RingNode> nodes = grow(grow(List.of(), 4, equalIn(3)), 3, equalIn(3));

    assertThat(nodes.stream().map(node -> Arrays.hashCode(node.tokens())).toList().hashCode())
        .isEqualTo(1464439140);
  }

  private static IntFunction<Newcomer> equalIn(int racks) {
    return i -> new Newcomer("n" + i, "dc1", "rack" + i % racks, 256);
  }

  private static List<RingNode> grow(List<RingNode> nodes, int by, IntFunction<Newcomer> newcomer) {
    List<Newcomer> newcomers =
        IntStream.range(nodes.size(), nodes.size() + by).mapToObj(newcomer).toList();
    List<RingNode> grown = new ArrayList<>(nodes);
    grown.addAll(TokenAllocator.allocate(nodes, newcomers, 3));
    return grown;
  }

  /** Each of three racks holds one full copy whatever its size, so nodes compare within a rack. */
  private static void assertBalanced(List<RingNode> nodes) {
    double[] owned = ownership(nodes, 3);
    for (String rack : nodes.stream().map(RingNode::rack).distinct().toList()) {
      assertThat(imbalance(nodes, owned, node -> node.rack().equals(rack)))
          .as("%s of %s nodes", rack, nodes.size())
          .isLessThanOrEqualTo(BOUND);
    }
  }

  private static void assertGoodInOtherWays(List<RingNode> nodes) {
    for (int rf : List.of(1, 2, 4, 5)) {
      assertThat(imbalance(nodes, rf, node -> true)).as("RF %s", rf).isLessThan(1.04);
    }
    TokenRing ring = TokenRing.of(nodes);
    assertThat(IntStream.range(0, ring.size()).mapToDouble(ring::width).max().orElseThrow())
        .as("the widest range")
        .isLessThan(4.0 / ring.size());

    Placement placement = Placement.of(ring, Map.of("dc1", 3));
    long peers =
        IntStream.range(0, ring.size())
            .mapToObj(placement::replicas)
            .filter(replicas -> IntStream.of(replicas).anyMatch(node -> node == 0))
            .flatMapToInt(IntStream::of)
            .distinct()
            .count();
    assertThat(peers).as("nodes that share a range").isGreaterThan(nodes.size() * 6L / 10);
  }

  private static double imbalance(List<RingNode> nodes, int rf, Predicate<RingNode> among) {
    return imbalance(nodes, ownership(nodes, rf), among);
  }

  /** The highest ownership per vnode, over the mean. */
  private static double imbalance(List<RingNode> nodes, double[] owned, Predicate<RingNode> among) {
    double highest = 0;
    double total = 0;
    int vnodes = 0;
    for (int i = 0; i < owned.length; i++) {
      if (among.test(nodes.get(i))) {
        highest = Math.max(highest, owned[i] / nodes.get(i).vnodes());
        total += owned[i];
        vnodes += nodes.get(i).vnodes();
      }
    }
    return highest / (total / vnodes);
  }

  private static double[] ownership(List<RingNode> nodes, int rf) {
    return Placement.of(TokenRing.of(nodes), Map.of("dc0", rf, "dc1", rf)).ownership();
  }
}
