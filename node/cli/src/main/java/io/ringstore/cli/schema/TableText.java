package io.ringstore.cli.schema;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.v1.Column;
import io.ringstore.v1.Table;
import java.util.List;

/** Table definitions as options spell them, and as JSON. */
final class TableText {
  static final String TYPES =
      "Types: text, blob, boolean, int, bigint, double, decimal, timestamp, date, uuid, timeuuid;"
          + " outside the key, also 'set<T>' and 'map<K,V>' (quote them from the shell).";

  private TableText() {}

  /** Reads NAME:TYPE options. The cluster checks the names and the types. */
  static List<Column> columns(List<String> options) {
    return options.stream().map(option -> column(option, false)).toList();
  }

  /** Reads NAME:TYPE[:asc|desc] options. */
  static List<Column> clusteringColumns(List<String> options) {
    return options.stream().map(option -> column(option, true)).toList();
  }

  private static Column column(String option, boolean clustering) {
    List<String> parts = Splitter.on(':').trimResults().splitToList(option);
    boolean ordered = parts.size() == 3 && parts.get(2).matches("(?i)asc|desc");
    if (ordered && !clustering) {
      throw new UsageException(
          "'" + option + "' has a sort order, which only a clustering key has");
    }
    if (parts.size() != 2 && !ordered) {
      throw new UsageException(
          "'%s' is not of the form %s"
              .formatted(
                  option,
                  clustering
                      ? "NAME:TYPE[:asc|desc], such as placed:timestamp:desc"
                      : "NAME:TYPE, such as customer:text"));
    }
    return Column.newBuilder()
        .setName(parts.get(0))
        .setType(parts.get(1))
        .setDescending(ordered && parts.get(2).equalsIgnoreCase("desc"))
        .build();
  }

  static String format(List<Column> columns) {
    return columns.stream()
        .map(c -> c.getName() + ":" + c.getType() + (c.getDescending() ? ":desc" : ""))
        .collect(joining(" "));
  }

  static String kind(Table table) {
    if (!table.getLinearizable()) {
      return "ordinary";
    }
    return table.getHomeDc().isEmpty() ? "linearizable" : "linearizable in " + table.getHomeDc();
  }

  static JsonObject json(Table table) {
    return new JsonObject()
        .put("name", table.getName())
        .put("partition_key", table.getPartitionKeyList().stream().map(TableText::json).toList())
        .put(
            "clustering_key",
            table.getClusteringKeyList().stream()
                .map(column -> json(column).put("order", column.getDescending() ? "desc" : "asc"))
                .toList())
        .put("columns", table.getColumnsList().stream().map(TableText::json).toList())
        .put("default_ttl_seconds", table.getDefaultTtlSeconds())
        .put("linearizable", table.getLinearizable())
        .put("home_dc", Strings.emptyToNull(table.getHomeDc()));
  }

  private static JsonObject json(Column column) {
    return new JsonObject().put("name", column.getName()).put("type", column.getType());
  }
}
