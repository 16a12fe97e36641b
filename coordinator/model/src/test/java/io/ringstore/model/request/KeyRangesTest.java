package io.ringstore.model.request;

import static io.ringstore.model.Samples.assertRefused;
import static io.ringstore.model.Samples.message;
import static io.ringstore.model.Samples.table;
import static io.ringstore.model.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.ringstore.model.Samples;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Bound;
import io.ringstore.v1.KeyRange;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Value;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class KeyRangesTest {
  // Their sortable forms end in 00 and FF, where a key's successor is hardest to find.
  private static final List<Long> VALUES =
      List.of((long) Integer.MIN_VALUE, -1L, 0L, (long) Integer.MAX_VALUE);

  @Provide
  Arbitrary<List<String>> orders() {
    return Arbitraries.of("", " desc").list().ofSize(3);
  }

  @Provide
  Arbitrary<KeyRange> ranges() {
    Arbitrary<Value> values = Arbitraries.of(VALUES).map(Samples::number);
    return values
        .list()
        .ofMaxSize(2)
        .flatMap(
            prefix -> {
              Arbitrary<Optional<Bound>> bounds =
                  Combinators.combine(
                          values.list().ofMinSize(1).ofMaxSize(3 - prefix.size()),
                          Arbitraries.of(true, false))
                      .as(
                          (tuple, exclusive) ->
                              Bound.newBuilder()
                                  .addAllValues(tuple)
                                  .setExclusive(exclusive)
                                  .build())
                      .optional(0.7);
              return Combinators.combine(bounds, bounds)
                  .as(
                      (lower, upper) -> {
                        KeyRange.Builder range = KeyRange.newBuilder().addAllPrefix(prefix);
                        lower.ifPresent(range::setLower);
                        upper.ifPresent(range::setUpper);
                        return range.build();
                      });
            });
  }

  @Property(seed = "1", tries = 1500)
  void spansHoldExactlyTheKeysBetweenTheBounds(
      @ForAll("orders") List<String> orders, @ForAll("ranges") KeyRange range) {
    TableSchema table =
        table("p text", "a int%s; b int%s; c int%s".formatted(orders.toArray()), "");
    Key partition = table.keys().partition(List.of(text("p")));

    List<KeySpan> spans = KeyRanges.spans(table, partition, range);

    for (List<Long> tuple : Lists.cartesianProduct(VALUES, VALUES, VALUES)) {
      Key key = table.keys().row(partition, Lists.transform(tuple, Samples::number));
      assertThat(spans.stream().anyMatch(span -> span.contains(key)))
          .as("%s", tuple)
          .isEqualTo(isInside(tuple, range));
    }
    assertThat(spans)
        .noneMatch(KeySpan::isEmpty)
        .allMatch(span -> span.intersect(KeySpan.startingWith(partition)).equals(span));
    assertThat(spans.stream().flatMap(span -> Stream.of(span.from(), span.to())).toList())
        .isSorted();
  }

  @Test
  void aBoundMustFitTheKey() {
    TableSchema table = table("p text", "a int", "");
    Key partition = table.keys().partition(List.of(text("p")));

    assertRefused(
        Reason.INVALID_KEY,
        "lower bound has no values",
        () -> KeyRanges.spans(table, partition, message(KeyRange.class, "lower {}")));
    assertRefused(
        Reason.INVALID_KEY,
        "has 2 values",
        () ->
            KeyRanges.spans(
                table,
                partition,
                message(
                    KeyRange.class, "prefix { int_value: 1 } upper { values { int_value: 1 } }")));
  }

  private static boolean isInside(List<Long> tuple, KeyRange range) {
    int rest = range.getPrefixCount();
    return compare(tuple, 0, range.getPrefixList()) == 0
        && compare(tuple, rest, range.getLower().getValuesList())
            >= (range.getLower().getExclusive() ? 1 : 0)
        && compare(tuple, rest, range.getUpper().getValuesList())
            <= (range.getUpper().getExclusive() ? -1 : 0);
  }

  private static int compare(List<Long> tuple, int first, List<Value> values) {
    return Comparators.lexicographical(Comparator.<Long>naturalOrder())
        .compare(
            tuple.subList(first, first + values.size()),
            Lists.transform(values, Value::getIntValue));
  }
}
