package io.ringstore.model.schema;

import static io.ringstore.model.Samples.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.fuzz.Fuzzer;
import io.ringstore.model.EveryType;
import io.ringstore.model.key.Key;
import io.ringstore.model.value.ScalarType;
import io.ringstore.v1.Value;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeyFuzzTest {
  private static final String ERRORS = "not a row key|malformed [a-z]+";

  @ParameterizedTest
  @EnumSource
  void aRowKeyGivesValuesThatFitTheTable(ScalarType type) {
    String columns = "%1$s1 %2$s; %1$s2 %2$s";
    KeyCodec codec =
        table(columns.formatted("p", type), columns.formatted("c", type) + " desc", "").keys();
    Fuzzer.of(
            EveryType.values(type).stream()
                .map(value -> List.of(value, value))
                .map(pair -> codec.row(codec.partition(pair), pair).bytes())
                .toList())
        .allowing(IllegalArgumentException.class, ERRORS)
        .run(
            1_000,
            input -> {
              Key key = Key.wrap(input);
              Value[] values = new Value[4];
              codec.decodeClustering(key, codec.decodePartition(key, values), values);
              assertThat(codec.describePartition(key)).startsWith("p1=");
              Key again =
                  codec.row(
                      codec.partition(List.of(values[0], values[1])),
                      List.of(values[2], values[3]));
              // A clustering key has one form, so all of the input was read.
              assertThat(again.bytes().length - codec.decodePartition(again, values))
                  .isEqualTo(input.length - codec.decodePartition(key, values));
            });
  }

  @ParameterizedTest
  @EnumSource(names = {"TEXT", "DECIMAL", "UUID"})
  void aRegisterIsToldFromItsReceipts(ScalarType type) {
    KeyCodec codec = table("p " + type, "", "").keys();
    Fuzzer.of(
            EveryType.values(type).stream()
                .map(value -> codec.register(codec.partition(List.of(value))).bytes())
                .toList())
        .allowing(IllegalArgumentException.class, ERRORS)
        .run(
            1_000,
            input -> {
              Key key = Key.wrap(input);
              if (codec.isRegister(key)) {
                assertThat(codec.isRegister(key.next())).isFalse();
              }
            });
  }
}
