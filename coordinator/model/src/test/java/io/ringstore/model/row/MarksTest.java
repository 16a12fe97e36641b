package io.ringstore.model.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.model.key.TokenRange;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Marks against a list of times, one for each stretch of tokens. */
class MarksTest {
  private static final long[] ENDS = {
    Long.MIN_VALUE, Long.MIN_VALUE + 1, -1, 0, 9, Long.MAX_VALUE - 1, Long.MAX_VALUE
  };

  @Provide
  Arbitrary<List<Long>> times() {
    return Arbitraries.of(Marks.UNMARKED, 1L, 2L).list().ofSize(ENDS.length);
  }

  @Property(seed = "1")
  void marksCombineTokenByToken(@ForAll("times") List<Long> a, @ForAll("times") List<Long> b) {
    assertIs(marks(a), a);
    assertIs(Marks.of(marks(a).toMessage()), a);
    assertIs(marks(a).max(marks(b)), each(i -> Math.max(a.get(i), b.get(i))));
    assertIs(marks(a).min(marks(b)), each(i -> Math.min(a.get(i), b.get(i))));
    assertThat(marks(a).exceeds(marks(b)))
        .isEqualTo(IntStream.range(0, ENDS.length).anyMatch(i -> a.get(i) > b.get(i)));
  }

  @Property(seed = "2", tries = 200)
  void withinKeepsOneRangeAlone(@ForAll("times") List<Long> a) {
    for (int first = 0; first < ENDS.length; first++) {
      for (int last = first; last < ENDS.length; last++) {
        TokenRange range = new TokenRange(stretch(first).first(), ENDS[last]);
        assertIs(
            marks(a).within(range),
            each(
                i ->
                    range.first() <= ENDS[i] && ENDS[i] <= range.last()
                        ? a.get(i)
                        : Marks.UNMARKED));
      }
    }
  }

  private static void assertIs(Marks actual, List<Long> times) {
    assertThat(each(i -> actual.at(stretch(i).first()))).isEqualTo(times);
    assertThat(each(i -> actual.at(stretch(i).last()))).isEqualTo(times);
    assertThat(actual.latest()).isEqualTo(Collections.max(times));
    assertThat(actual.isEmpty()).isEqualTo(actual.latest() == Marks.UNMARKED);
    assertThat(actual).isEqualTo(marks(times));
    assertThat(actual.hash()).isEqualTo(marks(times).hash());
  }

  private static Marks marks(List<Long> times) {
    Marks marks = Marks.NONE;
    for (long time = 1; time <= 2; time++) {
      long wanted = time;
      marks =
          marks.max(
              Marks.of(
                  IntStream.range(0, ENDS.length)
                      .filter(i -> times.get(i) == wanted)
                      .mapToObj(MarksTest::stretch)
                      .toList(),
                  time));
    }
    return marks;
  }

  private static TokenRange stretch(int index) {
    return new TokenRange(index == 0 ? Long.MIN_VALUE : ENDS[index - 1] + 1, ENDS[index]);
  }

  private static List<Long> each(IntFunction<Long> time) {
    return IntStream.range(0, ENDS.length).mapToObj(time).toList();
  }
}
