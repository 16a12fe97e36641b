package io.ringstore.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RebalanceTest {
  private static final double BOUND = 1.005;

  @Test
  void aFourthNodeTakesAQuarterOfTheCopiesAndNothingElseMoves() {
    List<RingNode> three = found(3);
    List<RingNode> four = new ArrayList<>(three);
    four.addAll(TokenAllocator.allocate(three, List.of(new Newcomer("new", "dc1", "r", 256)), 3));

    double[] received = received(three, four);

    assertThat(received[3] / 3).isCloseTo(0.25, within(0.01));
    assertThat(received).startsWith(0, 0, 0);
  }

  @ParameterizedTest(name = "one of {0} nodes leaves")
  @ValueSource(ints = {4, 7, 13, 101})
  void aDecommissionIsEvenedOutByMovingLittleMoreThanTheExcess(int count) {
    List<RingNode> left = found(count).subList(1, count);

    List<RingNode> rebalanced = TokenAllocator.rebalance(left, 3);

    assertBalancedCheaply(left, rebalanced);
    long[] old = TokenRing.sortedTokens(left);
    assertThat(
            LongStream.of(TokenRing.sortedTokens(rebalanced))
                .filter(token -> Arrays.binarySearch(old, token) < 0)
                .count())
        .isLessThan(old.length / 20);
  }

  @Test
  void randomTokensOfUnequalNodesAreEvenedOut() {
    List<RingNode> nodes = random(200, i -> new Newcomer("n" + i, "dc1", "r", 128 << (i % 3)));
    assertThat(imbalance(nodes, 0, 200)).isGreaterThan(1.05);

    assertBalancedCheaply(nodes, TokenAllocator.rebalance(nodes, 3));
  }

  @Test
  void eachRackThatHoldsAFullCopyIsEvenedOutWithinItself() {
    List<RingNode> nodes = random(15, i -> new Newcomer("n" + i, "dc1", "r" + i / 6, 256));

    List<RingNode> rebalanced = TokenAllocator.rebalance(nodes, 3);

    for (int first = 0; first < 15; first += 6) {
      assertThat(imbalance(rebalanced, first, Math.min(15, first + 6))).isLessThan(BOUND);
    }
  }

  @Test
  void smallRacksShareWhatALargeOneCannotTake() {
    List<RingNode> nodes =
        random(18, i -> new Newcomer("n" + i, "dc1", "r" + Math.min(i / 2, 3), 256));

    assertThat(imbalance(TokenAllocator.rebalance(nodes, 3), 0, 6)).isLessThan(BOUND);
  }

  @Test
  void anyTopologyKeepsItsNodesAndGetsNoWorse() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      List<RingNode> nodes = new ArrayList<>();
      for (int i = random.nextInt(14); i >= 0; i--) {
        long[] tokens = random.longs(random.nextInt(9)).toArray();
        nodes.add(new RingNode("n" + i, "dc" + random.nextInt(2), "r" + random.nextInt(4), tokens));
      }
      nodes.add(new RingNode("packed", "dc1", "r0", new long[] {1, 2, Long.MAX_VALUE}));

      List<RingNode> rebalanced = TokenAllocator.rebalance(nodes, 3);

      assertThat(rebalanced.toString()).isEqualTo(nodes.toString());
      assertThat(highest(rebalanced, 0, nodes.size()))
          .as("seed %s", seed)
          .isLessThan(highest(nodes, 0, nodes.size()) * BOUND);
    }
  }

  /** Voters replay rebalances, so other results would make two versions disagree on the ring. */
  @Test
  void resultsNeverChange() {
    List<RingNode> nodes = random(9, i -> new Newcomer("n" + i, "dc1", "r" + i % 4, 64));

    assertThat(Arrays.hashCode(TokenRing.sortedTokens(TokenAllocator.rebalance(nodes, 3))))
        .isEqualTo(-355341875);
  }

  private static void assertBalancedCheaply(List<RingNode> before, List<RingNode> after) {
    double[] owned = placement(before).ownership();
    double duePerVnode = 3.0 / TokenRing.of(before).size();
    double excess =
        IntStream.range(0, owned.length)
            .mapToDouble(i -> Math.max(0, owned[i] - 1.004 * duePerVnode * before.get(i).vnodes()))
            .sum();
    assertThat(imbalance(after, 0, after.size())).isLessThanOrEqualTo(BOUND);
    assertThat(Arrays.stream(received(before, after)).sum()).isLessThanOrEqualTo(1.1 * excess);
    assertThat(TokenAllocator.rebalance(after, 3)).isEqualTo(after);
  }

  /** The fraction of the ring that each node has to fetch. */
  private static double[] received(List<RingNode> before, List<RingNode> after) {
    Placement from = placement(before);
    Placement to = placement(after);
    long[] cuts =
        LongStream.concat(
                LongStream.of(TokenRing.sortedTokens(before)),
                LongStream.of(TokenRing.sortedTokens(after)))
            .sorted()
            .distinct()
            .toArray();
    double[] received = new double[after.size()];
    long start = cuts[cuts.length - 1];
    for (long end : cuts) {
      int[] holders = from.replicas(from.ring().rangeOf(end));
      for (int node : to.replicas(to.ring().rangeOf(end))) {
        if (IntStream.of(holders).noneMatch(holder -> holder == node)) {
          received[node] += Arcs.fraction(start, end);
        }
      }
      start = end;
    }
    return received;
  }

  /** The highest ownership per vnode among some nodes, over their mean. */
  private static double imbalance(List<RingNode> nodes, int from, int to) {
    double total = Arrays.stream(placement(nodes).ownership(), from, to).sum();
    int vnodes = nodes.subList(from, to).stream().mapToInt(RingNode::vnodes).sum();
    return highest(nodes, from, to) / (total / vnodes);
  }

  private static double highest(List<RingNode> nodes, int from, int to) {
    double[] owned = placement(nodes).ownership();
    return IntStream.range(from, to)
        .mapToDouble(i -> owned[i] / Math.max(1, nodes.get(i).vnodes()))
        .max()
        .orElseThrow();
  }

  private static Placement placement(List<RingNode> nodes) {
    return Placement.of(TokenRing.of(nodes), Map.of("dc0", 3, "dc1", 3));
  }

  private static List<RingNode> found(int count) {
    List<Newcomer> founders =
        IntStream.range(0, count).mapToObj(i -> new Newcomer("n" + i, "dc1", "r", 256)).toList();
    return TokenAllocator.allocate(List.of(), founders, 3);
  }

  private static List<RingNode> random(int count, IntFunction<Newcomer> place) {
    Random random = new Random(count);
    return IntStream.range(0, count)
        .mapToObj(place)
        .map(node -> node.withTokens(random.longs(node.vnodes()).toArray()))
        .toList();
  }
}
