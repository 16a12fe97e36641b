package io.ringstore.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ringstore.ring.LoadSplitter.Goal;
import io.ringstore.ring.LoadSplitter.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadSplitterTest {
  private static final Goal GOAL = new Goal(1.05, 0.005);

  @ParameterizedTest
  @CsvSource({
    "6, 1, 1, 3",
    "6, 1, 3, 3",
    "6, 3, 2, 3",
    "6, 2, 2, 3",
    "12, 4, 3, 3",
    "30, 3, 5, 3",
    "6, 1, 2, 1"
  })
  void crowdedRangesAreCutUntilTheLoadIsEven(int nodes, int racks, int crowded, int leastRf) {
    for (int seed = 0; seed < 5; seed++) {
      Random random = new Random(seed);
      Site site = new Site(nodes, racks, 64, random);
      TokenRing ring = TokenRing.of(site.own);
      List<Point> points = new ArrayList<>();
      for (int range : random.ints(crowded, 1, ring.size()).toArray()) {
        random
            .longs(1_000, ring.token(range - 1) + 1, ring.token(range))
            .forEach(token -> points.add(new Point(token, 1, random.nextInt(leastRf, 4))));
      }

      double foreseen = relieve(site, points);

      assertThat(peak(site, points))
          .as("seed %d", seed)
          .isLessThan(1.1)
          .isCloseTo(foreseen, within(1e-6));
      assertThat(site.extraTokens()).isLessThan(40 * nodes);
    }
  }

  @Test
  void oneHotKeyIsNoReasonToMoveEverythingElse() {
    Random random = new Random(1);
    Site site = new Site(6, 1, 256, random);
    List<Point> points = new ArrayList<>(List.of(new Point(42, 90_000, 3)));
    random.longs(10_000).forEach(token -> points.add(new Point(token, 1, 3)));

    assertThat(relieve(site, points)).isGreaterThan(1.8);
    assertThat(site.extraTokens()).isZero();
  }

  @Test
  void twoHotKeysInOneRangeAreParted() {
    Site site = new Site(6, 1, 4, new Random(1));
    List<Point> points = List.of(new Point(1L << 40, 1, 3), new Point(1L << 41, 1, 3));
    assertThat(peak(site, points)).isEqualTo(2);

    relieve(site, points);

    assertThat(peak(site, points)).isEqualTo(1);
  }

  @Test
  void noLoadMovesNothing() {
    Site site = new Site(4, 1, 4, new Random(1));
    assertThat(relieve(site, List.of())).isEqualTo(1);
    assertThat(site.extraTokens()).isZero();
  }

  private static double relieve(Site site, List<Point> points) {
    Arrangement arrangement = site.arrange(3);
    LoadSplitter splitter = new LoadSplitter(arrangement, points);
    splitter.relieve(GOAL);
    site.adopt(arrangement);
    return splitter.peak();
  }

  /** Worked out from the ring's tokens alone. */
  private static double peak(Site site, List<Point> points) {
    List<LongFunction<int[]>> byRf = IntStream.rangeClosed(1, 3).mapToObj(site::replicas).toList();
    double[] load = new double[site.own.size()];
    for (Point point : points) {
      IntStream.of(byRf.get(point.rf() - 1).apply(point.token()))
          .forEach(node -> load[node] += point.weight());
    }
    DoubleSummaryStatistics loads = Arrays.stream(load).summaryStatistics();
    return loads.getMax() / loads.getAverage();
  }
}
