package io.ringstore.ring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArrangementTest {
  @Test
  void theNamedSlotsMoveAndNoOthers() {
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      int nodes = 1 + random.nextInt(8);
      int rf = 1 + random.nextInt(Math.min(nodes, 5));
      Site site = new Site(nodes, 1 + random.nextInt(4), 1 + random.nextInt(20), random);
      for (int move = 0; move < 5; move++) {
        int first = random.nextInt(4) == 0 ? 0 : random.nextInt(RedisSlots.COUNT);
        int last = Math.min(RedisSlots.COUNT - 1, first + random.nextInt(1 << random.nextInt(17)));
        int gainer = random.nextInt(nodes);
        int lesser = 1 + random.nextInt(rf);
        LongFunction<int[]> before = site.replicas(rf);
        LongFunction<int[]> lesserBefore = site.replicas(lesser);

        lead(site, rf, first, last, gainer);

        LongFunction<int[]> after = site.replicas(rf);
        LongFunction<int[]> lesserAfter = site.replicas(lesser);
        IntPredicate isRight =
            slot -> {
              long token = RedisSlots.token(slot);
              int[] old = before.apply(token);
              int[] now = after.apply(token);
              return (slot < first || slot > last)
                  ? (Arrays.equals(old, now)
                      && Arrays.equals(lesserBefore.apply(token), lesserAfter.apply(token)))
                  : (now[0] == gainer
                      && now.length == rf
                      && IntStream.of(now)
                          .skip(1)
                          .allMatch(node -> IntStream.of(old).anyMatch(was -> was == node)));
            };
        assertThat(IntStream.range(0, RedisSlots.COUNT).filter(isRight.negate()).limit(3))
            .as("seed %d: %d-%d to %d", seed, first, last, gainer)
            .isEmpty();
      }
    }
  }

  @Test
  void theFormerFirstReplicaIsTheOneThatGivesWay() {
    Site site = new Site(6, 1, 8, new Random(1));
    int[] before = site.replicas(3).apply(RedisSlots.token(100));
    int outsider =
        IntStream.range(0, 6)
            .filter(node -> IntStream.of(before).noneMatch(held -> held == node))
            .min()
            .orElseThrow();

    lead(site, 3, 100, 100, outsider);

    assertThat(site.replicas(3).apply(RedisSlots.token(100)))
        .containsExactly(outsider, before[1], before[2]);

    lead(site, 3, 100, 100, before[1]);

    assertThat(site.replicas(3).apply(RedisSlots.token(100)))
        .containsExactly(before[1], outsider, before[2]);
  }

  @Test
  void extraTokensStayPutAndGoWithTheirReason() {
    Site site = new Site(6, 1, 8, new Random(2));
    int owner = site.replicas(1).apply(RedisSlots.token(100))[0];
    lead(site, 1, 100, 100, (owner + 1) % 6);
    assertThat(site.extraTokens()).isEqualTo(2);
    lead(site, 1, 100, 100, owner);
    assertThat(site.extraTokens()).isZero();

    lead(site, 3, 100, 9_000, 4);
    List<RingNode> moved = site.present;
    lead(site, 3, 100, 9_000, 4);
    assertThat(site.present).isEqualTo(moved);
  }

  @Test
  void tokensOfOtherDataCentresAreSteppedOver() {
    Site site = new Site(2, 1, 1, new Random(3));
    long token = RedisSlots.token(100);
    int gainer = 1 - site.replicas(1).apply(token)[0];
    Arrangement arrangement = site.arrange(1);
    arrangement.lead(RedisSlots.token(99), token, gainer);

    assertThat(arrangement.extraTokens(taken -> taken == token)[gainer]).containsExactly(token + 1);
  }

  private static void lead(Site site, int rf, int first, int last, int gainer) {
    Arrangement arrangement = site.arrange(rf);
    arrangement.lead(
        RedisSlots.token(Math.floorMod(first - 1, RedisSlots.COUNT)),
        RedisSlots.token(last),
        gainer);
    site.adopt(arrangement);
  }
}
