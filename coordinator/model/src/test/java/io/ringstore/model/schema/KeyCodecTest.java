package io.ringstore.model.schema;

import static io.ringstore.model.Samples.assertRefused;
import static io.ringstore.model.Samples.message;
import static io.ringstore.model.Samples.number;
import static io.ringstore.model.Samples.table;
import static io.ringstore.model.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.value.ScalarType;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class KeyCodecTest {
  /** A column with a few values, so that keys built from several columns often tie on the first. */
  record Part(ScalarType type, boolean descending, List<Value> values) {
    Comparator<Value> order() {
      return descending ? Scalars.order(type).reversed() : Scalars.order(type);
    }
  }

  @Provide
  Arbitrary<List<Part>> parts() {
    return Arbitraries.of(ScalarType.class)
        .flatMap(
            type ->
                Combinators.combine(Arbitraries.of(true, false), Scalars.of(type).list().ofSize(3))
                    .as((descending, values) -> new Part(type, descending, values)))
        .list()
        .ofMinSize(1)
        .ofMaxSize(3);
  }

  @Property(seed = "1", tries = 1000)
  void clusteringKeysSortAsTheirValuesAndDecodeBack(@ForAll("parts") List<Part> parts) {
    KeyCodec codec = table("p text", declare(parts), "").keys();
    Key partition = codec.partition(List.of(text("p")));
    List<List<Value>> tuples = Lists.cartesianProduct(Lists.transform(parts, Part::values));
    List<Key> keys = tuples.stream().map(tuple -> codec.row(partition, tuple)).toList();

    for (int i = 0; i < tuples.size(); i++) {
      Value[] decoded = new Value[1 + parts.size()];
      codec.decodeClustering(keys.get(i), codec.decodePartition(keys.get(i), decoded), decoded);
      assertThat(compare(parts, Arrays.asList(decoded).subList(1, decoded.length), tuples.get(i)))
          .isZero();
      assertThat(KeySpan.startingWith(partition).contains(keys.get(i))).isTrue();
      for (int j = 0; j < i; j++) {
        assertThat(Integer.signum(keys.get(i).compareTo(keys.get(j))))
            .isEqualTo(compare(parts, tuples.get(i), tuples.get(j)));
      }
    }
  }

  @Property(seed = "2")
  void partitionKeysDecodeBackExactly(@ForAll("parts") List<Part> parts) {
    KeyCodec codec = table(declare(parts) + "; last text", "", "").keys();
    for (int length : new int[] {0, 127, 128, 40_000}) {
      List<Value> values =
          new ArrayList<>(Lists.transform(parts, part -> part.values().get(length % 3)));
      values.add(text("x".repeat(length)));
      Key key = codec.partition(values);
      Value[] decoded = new Value[values.size()];

      assertThat(codec.decodePartition(key, decoded)).isEqualTo(key.bytes().length);
      assertThat(decoded).containsExactlyElementsOf(values);
    }
  }

  @Property(seed = "3")
  void tokensSortAsNumbers(@ForAll long a, @ForAll long b) {
    assertThat(Integer.signum(Key.before(7, a).compareTo(Key.before(7, b))))
        .isEqualTo(Long.compare(a, b));
    assertThat(Key.before(7, a).token()).isEqualTo(a);
    assertThat(KeySpan.ofTokens(7, a, a).lastToken()).isEqualTo(a);
    assertThat(Key.after(7, a).isBefore(Key.before(8, b))).isTrue();
  }

  @Test
  void theDiskFormatOfAKeyIsPinned() {
    KeyCodec codec =
        table("p text; q int", "a text; b int desc; c decimal; d double; e timeuuid", "").keys();
    Key key =
        codec.row(
            codec.partition(List.of(text("ann"), number(7))),
            List.of(
                text("a\0"),
                number(1),
                message(Value.class, "decimal_value: '-12.50'"),
                message(Value.class, "double_value: 9.5"),
                message(Value.class, "uuid_value: 'f47ac10b-58cc-11ee-8c99-0242ac120002'")));

    String token = HexFormat.of().toHexDigits(-3085972891868525402L ^ Long.MIN_VALUE);
    assertThat(key)
        .hasToString(
            String.join(
                "",
                "72",
                "00000007",
                token,
                "03616e6e",
                "0400000007",
                "6100ff0000",
                "7ffffffe",
                "017ffffffdcecdcaff",
                "c023000000000000",
                "11ee58ccf47ac10b8c990242ac120002"));
  }

  @Test
  void badKeysAreRefused() {
    KeyCodec codec = table("p text", "c text", "").keys();
    Value longest = text("x".repeat(Limits.KEY_BYTES));
    Value tooLong = text("x".repeat(Limits.KEY_BYTES + 1));
    Key partition = codec.partition(List.of(longest));

    assertThat(codec.row(partition, List.of(longest)).bytes())
        .hasSizeGreaterThan(2 * Limits.KEY_BYTES);
    assertRefused(Reason.LIMIT_EXCEEDED, "partition key", () -> codec.partition(List.of(tooLong)));
    assertRefused(
        Reason.LIMIT_EXCEEDED, "clustering key", () -> codec.row(partition, List.of(tooLong)));
    assertRefused(Reason.INVALID_KEY, "is (p)", () -> codec.partition(List.of()));
    assertRefused(
        Reason.INVALID_KEY, "is (c)", () -> codec.row(partition, List.of(text("a"), text("b"))));
    assertRefused(Reason.INVALID_KEY, "cannot be empty", () -> codec.partition(List.of(text(""))));
    assertRefused(
        Reason.INVALID_KEY,
        "cannot be null",
        () -> codec.partition(List.of(message(Value.class, "null_value: NULL_VALUE"))));
    assertRefused(Reason.INVALID_VALUE, "column c", () -> codec.row(partition, List.of(number(1))));
  }

  private static String declare(List<Part> parts) {
    return IntStream.range(0, parts.size())
        .mapToObj(
            i -> "k" + i + " " + parts.get(i).type() + (parts.get(i).descending() ? " desc" : ""))
        .collect(Collectors.joining(";"));
  }

  private static int compare(List<Part> parts, List<Value> a, List<Value> b) {
    for (int i = 0; i < parts.size(); i++) {
      int order = parts.get(i).order().compare(a.get(i), b.get(i));
      if (order != 0) {
        return Integer.signum(order);
      }
    }
    return 0;
  }
}
