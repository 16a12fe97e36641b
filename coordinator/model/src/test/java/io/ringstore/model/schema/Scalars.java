package io.ringstore.model.schema;

import static io.ringstore.model.Samples.blob;
import static io.ringstore.model.Samples.instant;
import static io.ringstore.model.Samples.number;
import static io.ringstore.model.Samples.text;

import com.google.common.primitives.Bytes;
import com.google.protobuf.Timestamp;
import io.ringstore.model.Samples;
import io.ringstore.model.value.ScalarType;
import io.ringstore.v1.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Values of each type, and their order as the JDK's own classes give it. */
final class Scalars {
  private static final LocalDate FIRST_DAY = LocalDate.of(1, 1, 1);
  private static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);
  private static final long DAY_MICROS = 86_400_000_000L;

  private Scalars() {}

  static Arbitrary<Value> of(ScalarType type) {
    return switch (type) {
      case TEXT ->
          Arbitraries.of("\0", "\1", "a", "b", "é", "\uffff", "😀")
              .list()
              .ofMaxSize(4)
              .map(parts -> text(String.join("", parts)));
      case BLOB ->
          Arbitraries.of(0, 1, 0x7F, 0x80, 0xFE, 0xFF)
              .list()
              .ofMaxSize(4)
              .map(bytes -> blob(Bytes.toArray(bytes)));
      case BOOLEAN ->
          Arbitraries.of(true, false).map(b -> Value.newBuilder().setBoolValue(b).build());
      case INT -> Arbitraries.integers().map(n -> number(n));
      case BIGINT -> Arbitraries.longs().map(Samples::number);
      case DOUBLE ->
          Arbitraries.oneOf(
                  Arbitraries.randomValue(random -> Double.longBitsToDouble(random.nextLong())),
                  Arbitraries.of(
                      0.0,
                      -0.0,
                      1.0,
                      -1.0,
                      Double.MIN_VALUE,
                      -Double.MIN_VALUE,
                      Double.NaN,
                      Double.POSITIVE_INFINITY,
                      Double.NEGATIVE_INFINITY))
              .map(d -> Value.newBuilder().setDoubleValue(d).build());
      case DECIMAL ->
          Combinators.combine(
                  Arbitraries.oneOf(
                      Arbitraries.longs(),
                      Arbitraries.of(0L, 1L, 10L, 11L, 100L, 101L, -1L, -10L, -11L)),
                  Arbitraries.oneOf(
                      Arbitraries.integers().between(-2, 2),
                      Arbitraries.integers().between(-300, 300)))
              .as(
                  (digits, scale) ->
                      Value.newBuilder()
                          .setDecimalValue(BigDecimal.valueOf(digits, scale).toString())
                          .build());
      case TIMESTAMP ->
          Arbitraries.longs()
              .between(
                  FIRST_DAY.toEpochDay() * DAY_MICROS, (LAST_DAY.toEpochDay() + 1) * DAY_MICROS - 1)
              .map(
                  micros ->
                      instant(
                          Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000)));
      case DATE ->
          Arbitraries.longs()
              .between(FIRST_DAY.toEpochDay(), LAST_DAY.toEpochDay())
              .map(
                  day ->
                      Value.newBuilder()
                          .setDateValue(LocalDate.ofEpochDay(day).toString())
                          .build());
      case UUID, TIMEUUID ->
          Combinators.combine(Arbitraries.longs(), Arbitraries.longs())
              .as(
                  (high, low) ->
                      new UUID(type == ScalarType.UUID ? high : (high & ~0xF000L) | 0x1000, low))
              .map(uuid -> Value.newBuilder().setUuidValue(uuid.toString()).build());
    };
  }

  static Comparator<Value> order(ScalarType type) {
    return switch (type) {
      case TEXT ->
          Comparator.comparing(
              value -> value.getTextValue().codePoints().toArray(), Arrays::compare);
      case BLOB ->
          Comparator.comparing(
              value -> value.getBlobValue().toByteArray(), Arrays::compareUnsigned);
      case BOOLEAN -> Comparator.comparing(Value::getBoolValue);
      case INT, BIGINT -> Comparator.comparingLong(Value::getIntValue);
      case DOUBLE -> Comparator.comparingDouble(Value::getDoubleValue);
      case DECIMAL -> Comparator.comparing(value -> new BigDecimal(value.getDecimalValue()));
      case TIMESTAMP ->
          Comparator.comparing(
              Value::getTimestampValue,
              Comparator.comparingLong(Timestamp::getSeconds)
                  .thenComparingInt(Timestamp::getNanos));
      case DATE -> Comparator.comparing(value -> LocalDate.parse(value.getDateValue()));
      case UUID -> Comparator.comparing(Value::getUuidValue);
      case TIMEUUID ->
          Comparator.comparingLong(
                  (Value value) -> UUID.fromString(value.getUuidValue()).timestamp())
              .thenComparing(Value::getUuidValue);
    };
  }
}
