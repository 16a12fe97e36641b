package io.ringstore.cli.rows;

import static java.util.stream.Collectors.joining;

import io.ringstore.cli.shell.Assignment;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.text.BadValueException;
import io.ringstore.cli.text.ValueText;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.model.value.ColumnType;
import io.ringstore.model.value.ScalarType;
import io.ringstore.v1.Column;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * COLUMN=VALUE arguments, typed by their table. A command takes the parts that it understands and
 * then insists that nothing is left, so no argument is ever ignored.
 */
final class NamedValues {
  private final Table table;
  private final Map<String, Value> left = new LinkedHashMap<>();

  NamedValues(Table table, List<String> arguments) {
    this.table = table;
    for (String argument : arguments) {
      Assignment given = Assignment.parse(argument, "COLUMN=VALUE");
      Value value = parse(given.name(), typeOf(table, given.name()), given.value());
      if (left.put(given.name(), value) != null) {
        throw new UsageException("the column " + given.name() + " is given twice");
      }
    }
  }

  static ColumnType typeOf(Table table, String name) {
    List<String> names = new ArrayList<>();
    for (Column column : TableSchema.allColumns(table)) {
      if (column.getName().equals(name)) {
        return ColumnType.parse(column.getType());
      }
      names.add(column.getName());
    }
    throw new UsageException(
        "%s has no column '%s'; it has %s"
            .formatted(table.getName(), name, String.join(", ", names)));
  }

  static Value parse(String column, ColumnType type, String text) {
    // An unset shell variable must not clear a cell.
    if (type != ScalarType.TEXT && text.isBlank()) {
      throw new UsageException(
          "column " + column + " has no value; for none, write " + column + "=null");
    }
    try {
      return ValueText.parse(type, text);
    } catch (BadValueException e) {
      throw new UsageException("column " + column + ": " + e.getMessage(), e);
    }
  }

  Table table() {
    return table;
  }

  List<Value> takePartitionKey() {
    return takeAll(table.getPartitionKeyList(), "partition key");
  }

  List<Value> takeClusteringKey() {
    return takeAll(table.getClusteringKeyList(), "clustering key");
  }

  /** Takes the values of consecutive clustering columns from {@code first}, and refuses a gap. */
  List<Value> takeClusteringRun(int first) {
    List<Column> columns = table.getClusteringKeyList();
    List<Value> values = new ArrayList<>();
    for (int i = first; i < columns.size(); i++) {
      Value value = left.remove(columns.get(i).getName());
      if (value != null && first + values.size() < i) {
        throw new UsageException(
            "%s cannot be given without %s, which comes before it in the clustering key"
                .formatted(columns.get(i).getName(), columns.get(first + values.size()).getName()));
      } else if (value != null) {
        values.add(value);
      }
    }
    return values;
  }

  Map<String, Value> takeRest() {
    Map<String, Value> rest = new LinkedHashMap<>(left);
    left.clear();
    return rest;
  }

  /** Refuses a column that nothing took; {@code problem} follows its name in the message. */
  void requireNothingLeft(String problem) {
    if (!left.isEmpty()) {
      throw new UsageException(left.keySet().iterator().next() + " " + problem);
    }
  }

  void requireOnlyKey() {
    requireNothingLeft("is not a key column of " + table.getName() + "; rows are chosen by key");
  }

  private List<Value> takeAll(List<Column> key, String role) {
    List<Value> values = new ArrayList<>();
    for (Column column : key) {
      Value value = left.remove(column.getName());
      if (value == null) {
        throw new UsageException(
            "%s=VALUE is missing; the %s of %s is (%s)"
                .formatted(
                    column.getName(),
                    role,
                    table.getName(),
                    key.stream().map(Column::getName).collect(joining(", "))));
      }
      values.add(value);
    }
    return values;
  }
}
