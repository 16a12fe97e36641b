package io.ringstore.model.request;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.NullValue;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.row.Cell;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.Version;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.model.value.ColumnType;
import io.ringstore.model.value.MapType;
import io.ringstore.model.value.ScalarType;
import io.ringstore.model.value.SetType;
import io.ringstore.model.value.SortableBytes;
import io.ringstore.v1.CellTime;
import io.ringstore.v1.MapValue;
import io.ringstore.v1.Projection;
import io.ringstore.v1.Reason;
import io.ringstore.v1.SetValue;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns stored rows into the typed rows of one response. Not thread-safe: its request owns it. */
public final class RowPresenter {
  private static final Value NULL = Value.newBuilder().setNullValue(NullValue.NULL_VALUE).build();

  private final TableSchema table;
  private final List<ColumnSchema> wanted;
  private final long nowMicros;
  private final int keyColumns;

  // The current row, by column position.
  private final Value[] values;
  private final CellTime @Nullable [] times;

  // Rows of one partition come together, and share its decoded key.
  private byte @Nullable [] lastKey;
  private int partitionLength;

  /** Throws {@link Refusal} if the projection names an unknown column, or one twice. */
  public RowPresenter(TableSchema table, Projection projection, long nowMicros) {
    this.table = table;
    this.nowMicros = nowMicros;
    keyColumns = table.partitionKey().size() + table.clusteringKey().size();
    values = new Value[table.columns().size()];
    times = projection.getCellTimes() ? new CellTime[values.length] : null;
    wanted = projection.getColumnsCount() == 0 ? table.columns() : chosen(table, projection);
  }

  private static List<ColumnSchema> chosen(TableSchema table, Projection projection) {
    List<ColumnSchema> chosen = new ArrayList<>();
    BitSet seen = new BitSet();
    for (String name : projection.getColumnsList()) {
      ColumnSchema column = table.column(name);
      if (seen.get(column.position())) {
        throw new Refusal(Reason.INVALID_REQUEST, "the projection names column %s twice", name);
      }
      seen.set(column.position());
      chosen.add(column);
    }
    return chosen;
  }

  public List<String> columnNames() {
    return Lists.transform(wanted, ColumnSchema::name);
  }

  /** The row as its reader sees it, or null if nothing in it is live. */
  public io.ringstore.v1.@Nullable Row present(KeyedRow stored) {
    return present(stored.key(), stored.row());
  }

  io.ringstore.v1.@Nullable Row present(Key key, Row row) {
    if (!row.isLive(nowMicros)) {
      return null;
    }
    Arrays.fill(values, keyColumns, values.length, NULL);
    if (times != null) {
      Arrays.fill(times, CellTime.getDefaultInstance());
    }
    readKey(key);
    for (int start = 0, end; start < row.cellCount(); start = end) {
      int column = row.cell(start).column();
      end = start + 1;
      while (end < row.cellCount() && row.cell(end).column() == column) {
        end++;
      }
      readColumn(row, start, end);
    }
    io.ringstore.v1.Row.Builder result = io.ringstore.v1.Row.newBuilder();
    for (int i = 0; i < wanted.size(); i++) {
      int position = wanted.get(i).position();
      result.addValues(values[position]);
      if (times != null) {
        result.addCellTimes(times[position]);
      }
    }
    return result.build();
  }

  private void readKey(Key key) {
    byte[] bytes = key.bytes();
    if (lastKey == null
        || bytes.length < partitionLength
        || !Arrays.equals(bytes, 0, partitionLength, lastKey, 0, partitionLength)) {
      partitionLength = table.keys().decodePartition(key, values);
      lastKey = bytes;
    }
    table.keys().decodeClustering(key, partitionLength, values);
  }

  private void readColumn(Row row, int start, int end) {
    Cell first = row.cell(start);
    if (first.column() == Cell.LIVENESS) {
      if (times != null) {
        Arrays.fill(times, 0, keyColumns, timeOf(row, start, end));
      }
      return;
    }
    ColumnSchema column = table.findColumn(first.column());
    if (column == null) {
      return;
    }
    if (column.type() instanceof ScalarType scalar) {
      if (first.isLive(nowMicros)) {
        values[column.position()] = scalar.decode(requireNonNull(first.value()));
      }
    } else {
      values[column.position()] = collection(column.type(), row, start, end);
    }
    if (times != null) {
      times[column.position()] = timeOf(row, start, end);
    }
  }

  private Value collection(ColumnType type, Row row, int start, int end) {
    SetValue.Builder elements = SetValue.newBuilder();
    MapValue.Builder entries = MapValue.newBuilder();
    for (int i = start; i < end; i++) {
      Cell cell = row.cell(i);
      if (!cell.isLive(nowMicros)) {
        continue;
      }
      if (type instanceof MapType map) {
        entries.addEntries(
            MapValue.Entry.newBuilder()
                .setKey(element(map.key(), cell))
                .setValue(map.value().decode(requireNonNull(cell.value()))));
      } else {
        elements.addElements(element(((SetType) type).element(), cell));
      }
    }
    if (entries.getEntriesCount() > 0) {
      return Value.newBuilder().setMapValue(entries).build();
    }
    return elements.getElementsCount() > 0
        ? Value.newBuilder().setSetValue(elements).build()
        : NULL;
  }

  private static Value element(ScalarType type, Cell cell) {
    ByteString element = cell.element();
    if (element == null) {
      throw new IllegalArgumentException("malformed collection");
    }
    return type.decode(SortableBytes.decode(type, element.asReadOnlyByteBuffer(), false));
  }

  private CellTime timeOf(Row row, int start, int end) {
    long written = 0;
    long expiry = Version.NEVER;
    for (int i = start; i < end; i++) {
      Cell cell = row.cell(i);
      if (cell.isLive(nowMicros)) {
        written = Math.max(written, cell.version().timestamp());
        expiry = Math.min(expiry, cell.version().expiry());
      }
    }
    return CellTime.newBuilder()
        .setWriteTimeMicros(written)
        .setTtlSeconds(expiry == Version.NEVER ? 0 : (expiry - nowMicros + 999_999) / 1_000_000)
        .build();
  }
}
