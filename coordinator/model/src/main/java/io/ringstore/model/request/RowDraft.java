package io.ringstore.model.request;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.row.Cell;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.Version;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.value.MapType;
import io.ringstore.model.value.ScalarType;
import io.ringstore.model.value.SetType;
import io.ringstore.model.value.SortableBytes;
import io.ringstore.v1.MapValue;
import io.ringstore.v1.Reason;
import io.ringstore.v1.SetValue;
import io.ringstore.v1.Value;
import io.ringstore.v1.Value.KindCase;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What one mutation has done to one row so far. A later change replaces an earlier one. */
final class RowDraft {
  private final Version version;
  private final Runnable countCell;
  private final TreeSet<Cell> cells = new TreeSet<>(Cell::compareNames);
  private boolean deleted;

  /** Tombstones get {@code version}, which has no TTL. */
  RowDraft(Version version, Runnable countCell) {
    this.version = version;
    this.countCell = countCell;
  }

  void markLive(Version expiring) {
    put(Cell.of(Cell.LIVENESS, null, expiring, ByteString.EMPTY));
  }

  void delete() {
    cells.clear();
    deleted = true;
  }

  boolean isDeleted() {
    return deleted;
  }

  /** What has been written to a scalar column, if anything. */
  @Nullable Cell find(ColumnSchema column) {
    Cell found = cells.ceiling(Cell.deleted(column.id(), null, version));
    return found != null && found.column() == column.id() ? found : null;
  }

  void clear(ColumnSchema column) {
    Cell tombstone = Cell.deleted(column.id(), null, version);
    cells.subSet(tombstone, Cell.deleted(column.id() + 1, null, version)).clear();
    put(tombstone);
  }

  void set(ColumnSchema column, Value value, Version expiring) {
    if (value.hasNullValue()) {
      clear(column);
    } else if (column.type() instanceof ScalarType scalar) {
      put(Cell.of(column.id(), null, expiring, scalar.encode(value)));
    } else {
      clear(column);
      addElements(column, value, expiring);
    }
  }

  void addElements(ColumnSchema column, Value value, Version expiring) {
    ScalarType nameType = elementType(column);
    if (column.type() instanceof MapType map) {
      ScalarType.requireKind(map, KindCase.MAP_VALUE, value);
      for (MapValue.Entry entry : value.getMapValue().getEntriesList()) {
        put(
            Cell.of(
                column.id(),
                name(nameType, entry.getKey()),
                expiring,
                map.value().encode(entry.getValue())));
      }
    } else {
      ScalarType.requireKind(column.type(), KindCase.SET_VALUE, value);
      for (Value element : value.getSetValue().getElementsList()) {
        put(Cell.of(column.id(), name(nameType, element), expiring, ByteString.EMPTY));
      }
    }
  }

  void removeElements(ColumnSchema column, SetValue elements) {
    ScalarType nameType = elementType(column);
    for (Value element : elements.getElementsList()) {
      put(Cell.deleted(column.id(), name(nameType, element), version));
    }
  }

  /** The row, whose delete has the {@code earlier} version if cells were written after it. */
  Row toRow(Version earlier) {
    return Row.of(!deleted ? null : cells.isEmpty() ? version : earlier, cells);
  }

  private void put(Cell cell) {
    countCell.run();
    if (!cells.add(cell)) {
      cells.remove(cell);
      cells.add(cell);
    }
  }

  private static ScalarType elementType(ColumnSchema column) {
    if (column.type() instanceof SetType set) {
      return set.element();
    }
    if (column.type() instanceof MapType map) {
      return map.key();
    }
    throw new Refusal(
        Reason.INVALID_VALUE, "%s has no elements; only a set or a map does", column.type());
  }

  private static ByteString name(ScalarType type, Value element) {
    return UnsafeByteOperations.unsafeWrap(SortableBytes.encode(type, type.encode(element), false));
  }
}
