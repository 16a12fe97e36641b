package io.ringstore.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Plants faults in a decoder of {@code length:4 | bytes}. */
class FuzzerTest {
  private final Fuzzer fuzzer =
      Fuzzer.of(List.of(new byte[] {0, 0, 0, 2, 'h', 'i'}))
          .allowing(IllegalArgumentException.class, "malformed");

  @Test
  void aSoundDecoderPassesAndGetsTheSameInputsEachTime() {
    assertThat(inputsOfASoundDecoder()).containsAll(inputsOfASoundDecoder()).hasSizeGreaterThan(99);
  }

  @Test
  void aMissingCheckIsFound() {
    assertFault("BufferUnderflowException", input -> ByteBuffer.wrap(input).getInt());
  }

  @Test
  void anErrorOfTheRightClassStillNeedsItsName() {
    assertFault("newPosition", input -> ByteBuffer.wrap(input).position(length(input)));
  }

  @Test
  void trustingALengthIsFound() {
    assertFault(
        "of memory",
        input -> {
          byte[] text = new byte[length(input) & 0xFFFFFF];
          require(text.length == input.length - 4);
        });
  }

  @Test
  void refusingEverythingDoesNotPass() {
    assertFault("a valid sample was refused", input -> require(false));
  }

  private List<String> inputsOfASoundDecoder() {
    List<String> inputs = new ArrayList<>();
    fuzzer.run(
        100,
        input -> {
          inputs.add(Arrays.toString(input));
          require(length(input) == input.length - 4);
        });
    return inputs;
  }

  private void assertFault(String says, Fuzzer.Target target) {
    assertThatThrownBy(() -> fuzzer.run(1_000, target))
        .hasMessageContainingAll(says, "-Dfuzz.seed=", "at input");
  }

  private static int length(byte[] input) {
    require(input.length >= 4);
    return ByteBuffer.wrap(input).getInt();
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException("malformed");
    }
  }
}
