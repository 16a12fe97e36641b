package io.ringstore.model.schema;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.value.ColumnType;
import io.ringstore.v1.Column;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table's definition, indexed for use. Immutable. */
public final class TableSchema {
  private final Table definition;
  private final List<ColumnSchema> columns;
  private final List<ColumnSchema> partitionKey;
  private final List<ColumnSchema> clusteringKey;
  private final Map<String, ColumnSchema> byName = new HashMap<>();
  private final @Nullable ColumnSchema[] byId;
  private final KeyCodec keys;

  private TableSchema(Table definition) {
    this.definition = definition;
    List<ColumnSchema> all = new ArrayList<>();
    for (Column column : allColumns(definition)) {
      all.add(
          new ColumnSchema(
              column.getId(),
              column.getName(),
              ColumnType.parse(column.getType()),
              column.getDescending(),
              all.size()));
    }
    int partitionEnd = definition.getPartitionKeyCount();
    columns = List.copyOf(all);
    partitionKey = List.copyOf(all.subList(0, partitionEnd));
    clusteringKey =
        List.copyOf(all.subList(partitionEnd, partitionEnd + definition.getClusteringKeyCount()));
    byId = new ColumnSchema[all.stream().mapToInt(ColumnSchema::id).max().orElse(0) + 1];
    for (ColumnSchema column : all) {
      byName.put(column.name(), column);
      byId[column.id()] = column;
    }
    keys =
        new KeyCodec(definition.getId(), definition.getPartitioner(), partitionKey, clusteringKey);
  }

  public static TableSchema of(Table definition) {
    return new TableSchema(definition);
  }

  /** A definition's columns in order: partition key, clustering key, others. */
  public static List<Column> allColumns(Table definition) {
    return ImmutableList.copyOf(
        Iterables.concat(
            definition.getPartitionKeyList(),
            definition.getClusteringKeyList(),
            definition.getColumnsList()));
  }

  /** The keyspace's part of a name of the form "keyspace.table". */
  public static String keyspaceOf(String table) {
    return table.substring(0, Math.max(0, table.indexOf('.')));
  }

  public Table definition() {
    return definition;
  }

  public int id() {
    return definition.getId();
  }

  public String name() {
    return definition.getName();
  }

  public boolean isLinearizable() {
    return definition.getLinearizable();
  }

  /** All columns, by position. */
  public List<ColumnSchema> columns() {
    return columns;
  }

  public List<ColumnSchema> partitionKey() {
    return partitionKey;
  }

  public List<ColumnSchema> clusteringKey() {
    return clusteringKey;
  }

  public boolean isKey(ColumnSchema column) {
    return column.position() < partitionKey.size() + clusteringKey.size();
  }

  /** The column of this name, or a {@link Refusal}. */
  public ColumnSchema column(String name) {
    ColumnSchema column = byName.get(name);
    if (column == null) {
      throw new Refusal(
          Reason.UNKNOWN_COLUMN,
          "%s has no column %s; it has %s%s",
          name(),
          Failures.quote(name),
          columns.stream().limit(20).map(ColumnSchema::name).collect(Collectors.joining(", ")),
          columns.size() > 20 ? " and more" : "");
    }
    return column;
  }

  /** The column of this name outside the key, or a {@link Refusal}. */
  public ColumnSchema valueColumn(String name) {
    ColumnSchema column = column(name);
    if (isKey(column)) {
      throw new Refusal(
          Reason.INVALID_REQUEST, "column %s is part of the key, and belongs there alone", name);
    }
    return column;
  }

  /** The column with this id, or null if it was dropped. */
  public @Nullable ColumnSchema findColumn(int id) {
    return id < byId.length ? byId[id] : null;
  }

  public KeyCodec keys() {
    return keys;
  }

  /** The token of a partition key, or a {@link Refusal} if it is not one of this table. */
  public long token(List<Value> partitionKey) {
    return keys.partition(partitionKey).token();
  }
}
