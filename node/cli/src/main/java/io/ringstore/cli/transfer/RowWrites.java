package io.ringstore.cli.transfer;

import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.request.Mutation;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Put;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns rows into puts, and refuses those that a node would refuse, so a dry run finds them. */
final class RowWrites {
  private final TableSchema table;
  private final boolean skipNulls;
  private final @Nullable Long ttlSeconds;

  RowWrites(TableSchema table, boolean skipNulls, @Nullable Long ttlSeconds) {
    this.table = table;
    this.skipNulls = skipNulls;
    this.ttlSeconds = ttlSeconds;
  }

  TableSchema table() {
    return table;
  }

  /** Takes a row as {@link RowReader#next} gives it, or throws {@link BadRowException}. */
  RowWrite of(long line, @Nullable Value[] row) {
    List<Value> partitionKey = key(line, row, table.partitionKey());
    List<Value> clusteringKey = key(line, row, table.clusteringKey());
    Put.Builder put = Put.newBuilder().addAllClusteringKey(clusteringKey);
    for (int i = partitionKey.size() + clusteringKey.size(); i < row.length; i++) {
      Value value = row[i];
      if (value != null && !(skipNulls && value.hasNullValue())) {
        put.putColumns(table.columns().get(i).name(), value);
      }
    }
    if (ttlSeconds != null) {
      put.setTtlSeconds(ttlSeconds);
    }
    Operation operation = Operation.newBuilder().setPut(put).build();
    try {
      Key partition = table.keys().partition(partitionKey);
      // The parser has checked each value's type. Only a large row can be past a limit.
      if (operation.getSerializedSize() > Limits.KEY_BYTES / 2) {
        MutateRequest alone = MutateRequest.newBuilder().addOperations(operation).build();
        var unused = Mutation.compile(table, partition, alone, 1);
      }
      Key exclusiveRow = table.isLinearizable() ? table.keys().row(partition, clusteringKey) : null;
      return new RowWrite(line, partitionKey, partition, exclusiveRow, operation);
    } catch (Refusal e) {
      throw BadRowException.inRow(line, null, e.getMessage());
    }
  }

  private static List<Value> key(long line, @Nullable Value[] row, List<ColumnSchema> columns) {
    List<Value> key = new ArrayList<>(columns.size());
    for (ColumnSchema column : columns) {
      Value value = row[column.position()];
      if (value == null || value.hasNullValue()) {
        throw BadRowException.inRow(line, column.name(), "it is part of the key, but has no value");
      }
      key.add(value);
    }
    return key;
  }
}
