package io.ringstore.client;

import com.google.protobuf.ByteString;
import com.google.protobuf.NullValue;
import com.google.protobuf.Timestamp;
import io.ringstore.v1.MapValue;
import io.ringstore.v1.SetValue;
import io.ringstore.v1.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converts between plain Java values and the API's {@link Value}. */
public final class Values {
  private Values() {}

  /**
   * Takes null, String, byte[], ByteString, Boolean, Integer, Long, Double, BigDecimal, Instant,
   * LocalDate, UUID, a Set or a Map of those, or a Value.
   *
   * @throws IllegalArgumentException for any other class
   */
  public static Value of(@Nullable Object value) {
    Value.Builder result = Value.newBuilder();
    if (value == null) {
      result.setNullValue(NullValue.NULL_VALUE);
    } else if (value instanceof String text) {
      result.setTextValue(text);
    } else if (value instanceof Long || value instanceof Integer) {
      result.setIntValue(((Number) value).longValue());
    } else if (value instanceof byte[] bytes) {
      result.setBlobValue(ByteString.copyFrom(bytes));
    } else if (value instanceof ByteString bytes) {
      result.setBlobValue(bytes);
    } else if (value instanceof Boolean flag) {
      result.setBoolValue(flag);
    } else if (value instanceof Double number) {
      result.setDoubleValue(number);
    } else if (value instanceof BigDecimal number) {
      result.setDecimalValue(number.toString());
    } else if (value instanceof Instant time) {
      result.setTimestampValue(
          Timestamp.newBuilder().setSeconds(time.getEpochSecond()).setNanos(time.getNano()));
    } else if (value instanceof LocalDate date) {
      result.setDateValue(date.toString());
    } else if (value instanceof UUID id) {
      result.setUuidValue(id.toString());
    } else if (value instanceof Set<?> elements) {
      result.setSetValue(set(elements));
    } else if (value instanceof Map<?, ?> entries) {
      MapValue.Builder map = MapValue.newBuilder();
      entries.forEach(
          (k, v) -> map.addEntries(MapValue.Entry.newBuilder().setKey(of(k)).setValue(of(v))));
      result.setMapValue(map);
    } else if (value instanceof Value ready) {
      return ready;
    } else {
      throw new IllegalArgumentException(
          "no column type holds a " + value.getClass().getName() + "; see Values.of");
    }
    return result.build();
  }

  /**
   * The reverse of {@link #of}. Both integer types give a Long, and a blob gives a ByteString,
   * which unlike an array can be an element of a set. Collections keep their order.
   */
  public static @Nullable Object toJava(Value value) {
    return switch (value.getKindCase()) {
      case NULL_VALUE -> null;
      case TEXT_VALUE -> value.getTextValue();
      case BLOB_VALUE -> value.getBlobValue();
      case BOOL_VALUE -> value.getBoolValue();
      case INT_VALUE -> value.getIntValue();
      case DOUBLE_VALUE -> value.getDoubleValue();
      case DECIMAL_VALUE -> new BigDecimal(value.getDecimalValue());
      case TIMESTAMP_VALUE ->
          Instant.ofEpochSecond(
              value.getTimestampValue().getSeconds(), value.getTimestampValue().getNanos());
      case DATE_VALUE -> LocalDate.parse(value.getDateValue());
      case UUID_VALUE -> UUID.fromString(value.getUuidValue());
      case SET_VALUE -> {
        Set<@Nullable Object> set = new LinkedHashSet<>();
        value.getSetValue().getElementsList().forEach(element -> set.add(toJava(element)));
        yield set;
      }
      case MAP_VALUE -> {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (MapValue.Entry entry : value.getMapValue().getEntriesList()) {
          map.put(toJava(entry.getKey()), toJava(entry.getValue()));
        }
        yield map;
      }
      case KIND_NOT_SET ->
          throw new IllegalArgumentException("the value is of a type newer than this client");
    };
  }

  static List<Value> list(Object[] values) {
    return Arrays.stream(values).map(Values::of).toList();
  }

  static SetValue set(Collection<?> elements) {
    return SetValue.newBuilder().addAllElements(list(elements.toArray())).build();
  }
}
