package io.ringstore.model.value;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.v1.Reason;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/** The stored and the sortable form of a decimal. */
final class Decimals {
  private static final int NEGATIVE = 1;
  private static final int ZERO = 2;
  private static final int POSITIVE = 3;
  private static final int MAX_SCALE = 1_000_000_000;
  private static final int MAX_PLAIN_ZEROS = 100;

  /** A digit takes less than half a byte. Converting many more would take very long. */
  private static final int MAX_STORED_BYTES = 4 + Limits.DECIMAL_CHARS / 2;

  private static final Pattern DIGITS = Pattern.compile("[1-9]([0-9]*[1-9])?");

  private Decimals() {}

  static BigDecimal parse(String text) {
    Limits.check("the decimal", text.length(), Limits.DECIMAL_CHARS, "characters");
    BigDecimal number;
    try {
      number = new BigDecimal(text);
    } catch (NumberFormatException e) {
      throw new Refusal(Reason.INVALID_VALUE, "%s is not a decimal", Failures.quote(text));
    }
    Limits.check("the decimal", Math.abs((long) number.scale()), MAX_SCALE, "as its exponent");
    return number;
  }

  static ByteString store(BigDecimal number) {
    return UnsafeByteOperations.unsafeWrap(
        Bytes.concat(Ints.toByteArray(number.scale()), number.unscaledValue().toByteArray()));
  }

  static BigDecimal load(ByteString stored) {
    checkArgument(stored.size() > 4 && stored.size() <= MAX_STORED_BYTES, "malformed decimal");
    byte[] bytes = stored.toByteArray();
    int scale = Ints.fromByteArray(bytes);
    checkArgument(-MAX_SCALE <= scale && scale <= MAX_SCALE, "malformed decimal");
    return new BigDecimal(new BigInteger(bytes, 4, bytes.length - 4), scale);
  }

  /**
   *
   *
   * <pre>sortable := sign:1 [ exponent:4 | digits | 0 ]</pre>
   *
   * The number is 0.digits * 10^exponent, with no trailing zeros, so equal numbers have equal
   * bytes. The exponent's sign bit is flipped. For a negative number, all after the sign is
   * inverted.
   */
  static byte[] sortable(BigDecimal number) {
    if (number.signum() == 0) {
      return new byte[] {ZERO};
    }
    String digits = number.unscaledValue().abs().toString();
    int exponent = digits.length() - number.scale();
    int length = digits.length();
    while (digits.charAt(length - 1) == '0') {
      length--;
    }
    byte[] bytes =
        ByteBuffer.allocate(6 + length)
            .put((byte) (number.signum() < 0 ? NEGATIVE : POSITIVE))
            .putInt(exponent ^ Integer.MIN_VALUE)
            .put(digits.getBytes(US_ASCII), 0, length)
            .array();
    if (number.signum() < 0) {
      SortableBytes.invert(bytes, 1);
    }
    return bytes;
  }

  /** Reads a sortable form whose bytes are XORed with {@code mask}. */
  static BigDecimal readSortable(ByteBuffer in, int mask) {
    int sign = (in.get() ^ mask) & 0xFF;
    if (sign == ZERO) {
      return BigDecimal.ZERO;
    }
    checkArgument(sign == NEGATIVE || sign == POSITIVE, "malformed decimal");
    int flip = sign == NEGATIVE ? ~mask : mask;
    int exponent = in.getInt() ^ flip ^ Integer.MIN_VALUE;
    StringBuilder digits = new StringBuilder();
    for (int digit = (in.get() ^ flip) & 0xFF; digit != 0; digit = (in.get() ^ flip) & 0xFF) {
      digits.append((char) digit);
    }
    checkArgument(
        digits.length() <= Limits.DECIMAL_CHARS && DIGITS.matcher(digits).matches(),
        "malformed decimal");
    long scale = (long) digits.length() - exponent;
    checkArgument(
        -MAX_SCALE - Limits.DECIMAL_CHARS <= scale && scale <= MAX_SCALE, "malformed decimal");
    // Without its trailing zeros, a number can be past the limit that it was written within.
    BigDecimal number =
        new BigDecimal(new BigInteger(digits.toString()), (int) scale)
            .setScale((int) Math.max(scale, -MAX_SCALE));
    if (number.scale() < 0 && number.scale() >= -MAX_PLAIN_ZEROS) {
      number = number.setScale(0); // 100 rather than 1E+2.
    }
    return sign == NEGATIVE ? number.negate() : number;
  }
}
