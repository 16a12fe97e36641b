package io.ringstore.client;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.AbstractIterator;
import com.google.protobuf.ByteString;
import io.ringstore.v1.CellTime;
import io.ringstore.v1.Row;
import io.ringstore.v1.RowPage;
import io.ringstore.v1.Value;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A row as read, with getters by column name. A getter returns null for a cell with no value, and
 * throws {@link IllegalArgumentException} for a column that is absent or of another type.
 */
public final class TypedRow {
  private final List<String> columns;
  private final Row row;

  TypedRow(List<String> columns, Row row) {
    this.columns = columns;
    this.row = row;
  }

  static Iterator<TypedRow> of(Iterable<RowPage> source) {
    Iterator<RowPage> pages = source.iterator();
    return new AbstractIterator<>() {
      private RowPage page = RowPage.getDefaultInstance();
      private int index;

      @Override
      protected @Nullable TypedRow computeNext() {
        while (index == page.getRowsCount()) {
          if (!pages.hasNext()) {
            return endOfData();
          }
          page = pages.next();
          index = 0;
        }
        return new TypedRow(page.getColumnsList(), page.getRows(index++));
      }
    };
  }

  public List<String> columns() {
    return columns;
  }

  /** The cell as the API has it. */
  public Value value(String column) {
    return row.getValues(indexOf(column));
  }

  public @Nullable String getString(String column) {
    return get(column, String.class);
  }

  public byte @Nullable [] getBytes(String column) {
    return get(column, byte[].class);
  }

  public @Nullable Boolean getBoolean(String column) {
    return get(column, Boolean.class);
  }

  public @Nullable Integer getInt(String column) {
    return get(column, Integer.class);
  }

  public @Nullable Long getLong(String column) {
    return get(column, Long.class);
  }

  public @Nullable Double getDouble(String column) {
    return get(column, Double.class);
  }

  public @Nullable BigDecimal getDecimal(String column) {
    return get(column, BigDecimal.class);
  }

  public @Nullable Instant getInstant(String column) {
    return get(column, Instant.class);
  }

  public @Nullable LocalDate getDate(String column) {
    return get(column, LocalDate.class);
  }

  public @Nullable UUID getUuid(String column) {
    return get(column, UUID.class);
  }

  /** The elements in ascending order; empty if there are none. */
  public <E> Set<E> getSet(String column, Class<E> elementType) {
    Set<E> result = new LinkedHashSet<>();
    Set<?> elements = get(column, Set.class);
    if (elements != null) {
      elements.forEach(element -> result.add(convert(column, element, elementType)));
    }
    return result;
  }

  /** The entries in ascending order of key; empty if there are none. */
  public <K, V> Map<K, V> getMap(String column, Class<K> keyType, Class<V> valueType) {
    Map<K, V> result = new LinkedHashMap<>();
    Map<?, ?> entries = get(column, Map.class);
    if (entries != null) {
      entries.forEach(
          (k, v) -> result.put(convert(column, k, keyType), convert(column, v, valueType)));
    }
    return result;
  }

  /** When the cell was written; empty if it has no value. Needs cell times. */
  public Optional<Instant> writeTime(String column) {
    return value(column).hasNullValue()
        ? Optional.empty()
        : Optional.of(Instant.EPOCH.plus(times(column).getWriteTimeMicros(), ChronoUnit.MICROS));
  }

  /** The time that the cell has left; empty if it does not expire. Needs cell times. */
  public Optional<Duration> ttl(String column) {
    long seconds = times(column).getTtlSeconds();
    return seconds == 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(seconds));
  }

  @Override
  public String toString() {
    return columns.stream()
        .map(column -> column + "=" + Values.toJava(value(column)))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  private <T> @Nullable T get(String column, Class<T> type) {
    Object value = Values.toJava(value(column));
    return value == null ? null : convert(column, value, type);
  }

  private static <T> T convert(String column, Object value, Class<T> type) {
    if (type == Integer.class && value instanceof Long number && number == number.intValue()) {
      return type.cast(number.intValue());
    }
    if (type == byte[].class && value instanceof ByteString bytes) {
      return type.cast(bytes.toByteArray());
    }
    if (!type.isInstance(value)) {
      throw new IllegalArgumentException(
          "column '%s' holds a %s, not a %s"
              .formatted(column, value.getClass().getSimpleName(), type.getSimpleName()));
    }
    return type.cast(value);
  }

  private CellTime times(String column) {
    checkState(row.getCellTimesCount() > 0, "read the row through TableHandle.withCellTimes()");
    return row.getCellTimes(indexOf(column));
  }

  private int indexOf(String column) {
    int index = columns.indexOf(column);
    checkArgument(index >= 0, "the row has no column '%s'; it has %s", column, columns);
    return index;
  }
}
