package io.ringstore.cli.transfer;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.ringstore.cli.text.ValueText;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.model.value.ColumnType;
import io.ringstore.model.value.MapType;
import io.ringstore.model.value.ScalarType;
import io.ringstore.model.value.SetType;
import io.ringstore.v1.Row;
import io.ringstore.v1.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** Seeded rows that favour the values which a text format is most likely to lose. */
public final class RandomRows {
  private static final List<String> PIECES =
      List.of(
          "a",
          "id",
          "null",
          "NaN",
          "1,234",
          "01/02/2024",
          " ",
          "\t",
          "\n",
          "\r",
          "\r\n",
          ",",
          ";",
          "|",
          "\"",
          "'",
          "=",
          "+",
          "-",
          "@",
          "#",
          "\\",
          "{\"",
          "[",
          "\0",
          "\u001b",
          "\u001f",
          "\u009b",
          "\u00a0",
          "\u00e9",
          "\u2028",
          "\u3000",
          "\ufeff",
          "\ufffd",
          "\uff1d",
          "\ud83d\ude00",
          "\ud83d\udffe");
  private static final List<Double> DOUBLES =
      List.of(
          Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY,
          -0.0,
          Double.MIN_VALUE,
          Double.MAX_VALUE,
          1.234,
          1e7,
          1e-5);

  private final Random random;

  public RandomRows(long seed) {
    random = new Random(seed);
  }

  /** Columns of each type, and of a set and a map of each. */
  public static List<String> everyType() {
    List<String> columns = new ArrayList<>(List.of("id:bigint"));
    for (ScalarType type : ScalarType.values()) {
      columns.add("one_%1$s:%1$s".formatted(type));
      columns.add("set_%1$s:set<%1$s>".formatted(type));
      columns.add("map_%1$s:map<%1$s,%1$s>".formatted(type));
    }
    return columns;
  }

  public Row row(TableSchema table) {
    Row.Builder row = Row.newBuilder();
    for (ColumnSchema column : table.columns()) {
      boolean isNull = !table.isKey(column) && random.nextInt(8) == 0;
      row.addValues(isNull ? ValueText.NULL : value(column.type()));
    }
    return row.build();
  }

  private Value value(ColumnType type) {
    if (type instanceof ScalarType scalar) {
      return scalar(scalar, Value.newBuilder()).build();
    }
    Value.Builder value = Value.newBuilder();
    for (int i = random.nextInt(3); i >= 0; i--) {
      if (type instanceof SetType set) {
        value.getSetValueBuilder().addElements(value(set.element()));
      } else if (type instanceof MapType map) {
        value
            .getMapValueBuilder()
            .addEntriesBuilder()
            .setKey(value(map.key()))
            .setValue(value(map.value()));
      }
    }
    return value.build();
  }

  private Value.Builder scalar(ScalarType type, Value.Builder value) {
    return switch (type) {
      case TEXT -> value.setTextValue(text());
      case BLOB -> value.setBlobValue(ByteString.copyFromUtf8(text()));
      case BOOLEAN -> value.setBoolValue(random.nextBoolean());
      case INT -> value.setIntValue(between(Integer.MIN_VALUE, Integer.MAX_VALUE));
      case BIGINT -> value.setIntValue(between(Long.MIN_VALUE, Long.MAX_VALUE));
      case DOUBLE ->
          value.setDoubleValue(
              switch (random.nextInt(3)) {
                case 0 -> pick(DOUBLES);
                case 1 -> random.nextGaussian() * Math.pow(10, random.nextInt(-8, 18));
                default -> Double.longBitsToDouble(random.nextLong());
              });
      case DECIMAL -> {
        BigInteger digits = new BigInteger(pick(List.of(0, 12, 200)), random);
        BigDecimal number = new BigDecimal(digits, pick(List.of(-400, -3, 0, 2, 3, 40)));
        yield value.setDecimalValue((random.nextBoolean() ? number : number.negate()).toString());
      }
      case TIMESTAMP ->
          value.setTimestampValue(
              Timestamp.newBuilder()
                  .setSeconds(between(-62_135_596_800L, 253_402_300_799L))
                  .setNanos((int) between(0, 999_999) * 1000));
      case DATE ->
          value.setDateValue(LocalDate.ofEpochDay(between(-719_162, 2_932_896)).toString());
      case UUID -> value.setUuidValue(new UUID(random.nextLong(), random.nextLong()).toString());
      case TIMEUUID ->
          value.setUuidValue(
              new UUID((random.nextLong() & ~0xF000L) | 0x1000, random.nextLong()).toString());
    };
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(5); i > 0; i--) {
      text.append(pick(PIECES));
    }
    return text.toString();
  }

  private long between(long min, long max) {
    return pick(List.of(min, max, random.nextLong(min, max), random.nextLong(min, max)));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
