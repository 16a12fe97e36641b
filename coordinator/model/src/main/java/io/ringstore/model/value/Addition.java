package io.ringstore.model.value;

import com.google.protobuf.ByteString;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Exact sums of the numbers in a column. */
public final class Addition {
  private Addition() {}

  /** Throws {@link Refusal} unless this amount can be added to a column of this type. */
  public static void check(ColumnType type, Value amount) {
    if (type == ScalarType.DECIMAL) {
      var unused = ScalarType.DECIMAL.encode(amount);
    } else if (type == ScalarType.INT || type == ScalarType.BIGINT) {
      ScalarType.requireKind(type, Value.KindCase.INT_VALUE, amount);
    } else {
      throw new Refusal(
          Reason.INVALID_REQUEST,
          "only int, bigint and decimal columns can be added to, and this is %s",
          type);
    }
  }

  /**
   * Throws {@link Refusal} if the column cannot hold the sum.
   *
   * @param stored the column's stored form, or null if it has no value, which counts as 0
   */
  public static Value sum(ColumnType type, @Nullable ByteString stored, Value amount) {
    check(type, amount);
    if (type == ScalarType.DECIMAL) {
      BigDecimal added = Decimals.parse(amount.getDecimalValue());
      return Value.newBuilder()
          .setDecimalValue(stored == null ? added.toString() : sum(Decimals.load(stored), added))
          .build();
    }
    long before = stored == null ? 0 : ((ScalarType) type).decode(stored).getIntValue();
    BigInteger sum = BigInteger.valueOf(before).add(BigInteger.valueOf(amount.getIntValue()));
    if (sum.bitLength() >= (type == ScalarType.INT ? Integer.SIZE : Long.SIZE)) {
      throw new Refusal(
          Reason.OVERFLOW, "%d + %d does not fit the type %s", before, amount.getIntValue(), type);
    }
    return Value.newBuilder().setIntValue(sum.longValue()).build();
  }

  private static String sum(BigDecimal a, BigDecimal b) {
    // Tested first, since 1E+1000000000 + 1 would take a billion digits to work out.
    String sum =
        Math.abs((long) a.scale() - b.scale()) > Limits.DECIMAL_CHARS ? null : a.add(b).toString();
    if (sum == null || sum.length() > Limits.DECIMAL_CHARS) {
      throw new Refusal(
          Reason.OVERFLOW,
          "the exact sum would have more than %,d characters",
          Limits.DECIMAL_CHARS);
    }
    return sum;
  }
}
