package io.ringstore.model.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import io.ringstore.fuzz.Fuzzer;
import io.ringstore.model.EveryType;
import io.ringstore.model.failure.Limits;
import io.ringstore.v1.Value;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ValueFuzzTest {
  @ParameterizedTest
  @EnumSource
  void aStoredFormIsAValueThatAClientCouldHaveWritten(ScalarType type) {
    Fuzzer.of(stored(type).stream().map(ByteString::toByteArray).toList())
        .allowing(IllegalArgumentException.class, "malformed " + type)
        .run(
            1_000,
            input -> {
              Value value = type.decode(ByteString.copyFrom(input));
              assertThat(type.decode(type.encode(value))).isEqualTo(value);
            });
  }

  @ParameterizedTest
  @EnumSource
  void aValueHasOneSortableForm(ScalarType type) {
    for (boolean descending : new boolean[] {false, true}) {
      Fuzzer.of(stored(type).stream().map(s -> SortableBytes.encode(type, s, descending)).toList())
          .allowing(IllegalArgumentException.class, "malformed " + type)
          .run(
              1_000,
              input -> {
                ByteBuffer in = ByteBuffer.wrap(input);
                ByteString stored = SortableBytes.decode(type, in, descending);
                assertThat(SortableBytes.encode(type, stored, descending))
                    .isEqualTo(Arrays.copyOf(input, in.position()));
              });
    }
  }

  /** Converting digits takes more than linear time, so the limit on them holds for reading too. */
  @Test
  void aDecimalIsReadUpToTheLongestThatCanBeWritten() {
    ScalarType type = ScalarType.DECIMAL;
    Value longest = Value.newBuilder().setDecimalValue("9".repeat(Limits.DECIMAL_CHARS)).build();
    byte[] sortable = SortableBytes.encode(type, type.encode(longest), false);
    assertThat(type.decode(SortableBytes.decode(type, ByteBuffer.wrap(sortable), false)))
        .isEqualTo(longest);

    byte[] digits = new byte[2 * Limits.DECIMAL_CHARS];
    Arrays.fill(digits, (byte) '1');
    byte[] head = Arrays.copyOf(sortable, 5);
    ByteBuffer tooLong = ByteBuffer.wrap(Bytes.concat(head, digits, new byte[1]));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SortableBytes.decode(type, tooLong, false))
        .withMessage("malformed decimal");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> type.decode(ByteString.copyFrom(Bytes.concat(new byte[4], digits))))
        .withMessage("malformed decimal");
  }

  private static List<ByteString> stored(ScalarType type) {
    return EveryType.values(type).stream().map(type::encode).toList();
  }
}
