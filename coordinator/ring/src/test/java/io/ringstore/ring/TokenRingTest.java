package io.ringstore.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenRingTest {
  @ParameterizedTest(name = "{0} tokens below 2^{1}")
  @CsvSource({"1,63", "2,63", "3,63", "256,63", "1000,63", "1000,55", "1000,10"})
  void lookupsAgreeWithASortedSet(int count, int bits) {
    Random random = new Random(count + bits);
    long[] tokens = random.longs(count).map(token -> token >> (63 - bits)).distinct().toArray();
    TokenRing ring = TokenRing.of(List.of(node("a", tokens)));
    TreeSet<Long> sorted = new TreeSet<>(LongStream.of(tokens).boxed().toList());

    LongStream.concat(
            LongStream.concat(LongStream.of(tokens), LongStream.of(Long.MAX_VALUE)),
            random.longs(1_000))
        .flatMap(token -> LongStream.of(token - 1, token, token + 1))
        .forEach(
            probe -> {
              Long ceiling = sorted.ceiling(probe);
              assertThat(ring.token(ring.rangeOf(probe)))
                  .isEqualTo(ceiling == null ? sorted.first() : ceiling);
            });
  }

  @Test
  void theExtremeValuesCanBeTokens() {
    TokenRing ring = TokenRing.of(List.of(node("a", Long.MAX_VALUE), node("b", Long.MIN_VALUE)));

    assertThat(ring.owner(ring.rangeOf(Long.MAX_VALUE))).isZero();
    assertThat(ring.owner(ring.rangeOf(Long.MIN_VALUE + 1))).isZero();
    assertThat(ring.owner(ring.rangeOf(Long.MIN_VALUE))).isOne();
  }

  @Test
  void ownershipCountsTheRangeThatWraps() {
    TokenRing ring = TokenRing.of(List.of(node("a", 1L << 62), node("none"), node("b", 0)));

    assertThat(ring.ownership()).containsExactly(0.25, 0, 0.75);
    assertThat(TokenRing.of(List.of(node("a", 7))).ownership()).containsExactly(1);
  }

  @Test
  void refusesNoTokensAndSharedTokens() {
    assertThatIllegalArgumentException().isThrownBy(() -> TokenRing.of(List.of(node("a"))));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TokenRing.of(List.of(node("a", 1, 5), node("b", 5))))
        .withMessage("token 5 is held by both a and b");
  }

  private static RingNode node(String name, long... tokens) {
    return new RingNode(name, "dc1", "rack1", tokens);
  }
}
