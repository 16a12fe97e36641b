package io.ringstore.model.backup;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.protobuf.ByteString;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.Key;
import io.ringstore.model.row.Cell;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.RowCodec;
import io.ringstore.model.row.Version;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.model.value.MapType;
import io.ringstore.model.value.ScalarType;
import io.ringstore.model.value.SetType;
import io.ringstore.model.value.StoredForms;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Holds one row from outside to all that a store takes for granted: canonical bytes, known columns,
 * values of their types, and times that cannot overflow. A bad one gets an IllegalArgumentException
 * or a Refusal.
 */
final class RowCheck {
  /** Escaping at most doubles a value; the rest is for terminators and decimals' digits. */
  private static final int CLUSTERING_BYTES = 3 * Limits.KEY_BYTES;

  /** The year 10,000. */
  private static final long LAST_MICROS = 253_402_300_800_000_000L;

  /** Only scalars, and the few elements with very short names, take less. */
  private static final int CELL_BYTES = 7;

  private RowCheck() {}

  static Key key(TableSchema table, byte[] bare) {
    ByteBuffer in = ByteBuffer.wrap(bare);
    Key partition = table.keys().readPartition(in);
    int start = in.position();
    checkArgument(
        Arrays.equals(
            partition.bytes(), Key.HEADER_BYTES, partition.bytes().length, bare, 0, start),
        "its partition key is malformed");
    checkArgument(in.remaining() <= CLUSTERING_BYTES, "its clustering key is too long");
    for (ColumnSchema column : table.clusteringKey()) {
      StoredForms.checkSortable(column.keyType(), in, column.descending());
    }
    checkArgument(!in.hasRemaining(), "its key has too many parts");
    return partition.append(Arrays.copyOfRange(bare, start, bare.length));
  }

  static KeyedRow row(TableSchema table, Key key, byte[] bytes) {
    // First, so that it cannot take more memory as objects than a real row of its size does.
    checkArgument(
        RowCodec.cellCount(bytes) <= bytes.length / CELL_BYTES + 2 * Limits.COLUMNS,
        "it has too many cells");
    Row row = RowCodec.decode(bytes);
    checkArgument(row.cellCount() > 0, "it has no cells");
    List<Cell> cells = new ArrayList<>(row.cellCount());
    for (int i = 0; i < row.cellCount(); i++) {
      Cell cell = row.cell(i);

      check(cell.version());
      check(table, cell);
      cells.add(cell);
    }
    KeyedRow canonical = KeyedRow.of(key, Row.of(null, cells));
    checkArgument(Arrays.equals(canonical.bytes(), bytes), "it holds more than its cells");
    return canonical;
  }

  private static void check(Version version) {
    checkArgument(
        Math.min(version.timestamp(), version.stamp()) > 0
            && Math.max(version.timestamp(), version.stamp()) < LAST_MICROS,
        "a write time is out of range");
    Limits.checkTtl(version.ttlSeconds());
  }

  private static void check(TableSchema table, Cell cell) {
    ByteString value = cell.value();
    if (value == null) {
      throw new IllegalArgumentException("it holds a tombstone");
    }
    if (cell.column() == Cell.LIVENESS) {
      checkArgument(cell.element() == null && value.isEmpty(), "it holds a note");
      return;
    }
    ColumnSchema column = table.findColumn(cell.column());
    if (column == null || table.isKey(column)) {
      throw new IllegalArgumentException("no column outside the key has the id " + cell.column());
    }
    if (column.type() instanceof ScalarType scalar) {
      checkArgument(cell.element() == null, "column %s has no elements", column.name());
      StoredForms.check(scalar, value);
    } else if (column.type() instanceof MapType map) {
      checkElement(map.key(), cell);
      StoredForms.check(map.value(), value);
    } else {
      checkElement(((SetType) column.type()).element(), cell);
      checkArgument(value.isEmpty(), "an element of the set %s has a value", column.name());
    }
  }

  private static void checkElement(ScalarType type, Cell cell) {
    ByteString element = cell.element();
    if (element == null) {
      throw new IllegalArgumentException("a cell of a set or a map names no element");
    }
    ByteBuffer in = element.asReadOnlyByteBuffer();
    StoredForms.checkSortable(type, in, false);
    checkArgument(!in.hasRemaining(), "an element is too long");
  }
}
