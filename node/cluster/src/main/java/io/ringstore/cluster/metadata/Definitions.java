package io.ringstore.cluster.metadata;

import com.google.common.base.Splitter;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.model.value.ColumnType;
import io.ringstore.model.value.ScalarType;
import io.ringstore.v1.Column;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Partitioner;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Checks the keyspaces and tables that users define, and puts them in canonical form. */
public final class Definitions {
  private static final Pattern NAME =
      Pattern.compile("[A-Za-z][A-Za-z0-9_]{0," + (Limits.NAME_CHARS - 1) + "}");

  private Definitions() {}

  /**
   * A keyspace with its own factors, or else with {@code factorEach} in each of {@code dcs}.
   *
   * @param nodes how many nodes each data centre has
   */
  public static Keyspace keyspace(
      Keyspace asked, int factorEach, Set<String> dcs, Map<String, Integer> nodes) {
    requireName("keyspace", asked.getName());
    if ((asked.getReplicationCount() == 0) == (factorEach == 0)) {
      throw invalid("give either a replication factor of at least 1, or one for each data centre");
    }
    Map<String, Integer> factors = new TreeMap<>(asked.getReplicationMap());
    if (factors.isEmpty()) {
      dcs.forEach(dc -> factors.put(dc, factorEach));
    }
    factors.forEach(
        (dc, factor) -> {
          Integer available = nodes.get(dc);
          if (available == null) {
            throw invalid(
                "there is no data centre "
                    + Failures.quote(dc)
                    + "; the cluster has "
                    + String.join(", ", nodes.keySet()));
          }
          if (factor < 1 || factor > available) {
            throw invalid(
                "the replication factor in "
                    + dc
                    + " must be from 1 to its "
                    + available
                    + " node(s), not "
                    + factor);
          }
        });
    Limits.check(
        "the keyspace",
        factors.values().stream().mapToLong(factor -> factor).sum(),
        Limits.REPLICAS,
        "replicas");
    return Keyspace.newBuilder()
        .setName(asked.getName())
        .putAllReplication(factors)
        .setPartitioner(partitioner(asked.getPartitioner()))
        .build();
  }

  static Partitioner partitioner(Partitioner asked) {
    return switch (asked) {
      case PARTITIONER_UNSPECIFIED, MURMUR3 -> Partitioner.MURMUR3;
      case REDIS_SLOTS -> asked;
      case UNRECOGNIZED -> throw invalid("unknown partitioner");
    };
  }

  /** The table with canonical type names, and its columns numbered from 1. */
  static Table table(Table asked) {
    List<String> parts = Splitter.on('.').splitToList(asked.getName());
    if (parts.size() != 2) {
      throw invalid("a table is named as keyspace.table, not " + Failures.quote(asked.getName()));
    }
    requireName("keyspace", parts.get(0));
    requireName("table", parts.get(1));
    if (asked.getPartitionKeyCount() == 0) {
      throw invalid("a table needs a partition key");
    }
    Limits.check("the partition key", asked.getPartitionKeyCount(), Limits.KEY_COLUMNS, "columns");
    Limits.check(
        "the clustering key", asked.getClusteringKeyCount(), Limits.KEY_COLUMNS, "columns");
    if (!asked.getHomeDc().isEmpty() && !asked.getLinearizable()) {
      throw invalid("only a linearizable table has a home data centre");
    }
    Table.Builder table =
        Table.newBuilder()
            .setName(asked.getName())
            .setLinearizable(asked.getLinearizable())
            .setHomeDc(asked.getHomeDc())
            .setDefaultTtlSeconds(asked.getDefaultTtlSeconds());
    int id = 0;
    for (Column column : asked.getPartitionKeyList()) {
      table.addPartitionKey(column(column, ++id, true, false));
    }
    for (Column column : asked.getClusteringKeyList()) {
      table.addClusteringKey(column(column, ++id, true, true));
    }
    for (Column column : asked.getColumnsList()) {
      table.addColumns(valueColumn(column, ++id));
    }
    return whole(table.build());
  }

  static Column valueColumn(Column asked, int id) {
    return column(asked, id, false, false);
  }

  /** Checks what holds of a table as a whole. */
  static Table whole(Table table) {
    Limits.checkTtl(table.getDefaultTtlSeconds());
    List<Column> columns = TableSchema.allColumns(table);
    Limits.check("the table", columns.size(), Limits.COLUMNS, "columns");
    Set<String> names = new HashSet<>();
    for (Column column : columns) {
      // A file's header may come in any letter case, and must name one column.
      if (!names.add(column.getName().toLowerCase(Locale.ROOT))) {
        throw invalid("two columns are named " + column.getName() + ", letter case aside");
      }
    }
    return table;
  }

  private static Column column(Column asked, int id, boolean key, boolean sorted) {
    requireName("column", asked.getName());
    ColumnType type;
    try {
      type = ColumnType.parse(asked.getType());
    } catch (Refusal refusal) {
      throw refusal.at("column " + asked.getName());
    }
    if (key && !(type instanceof ScalarType)) {
      throw invalid("key column " + asked.getName() + " cannot be a set or a map");
    }
    if (asked.getDescending() && !sorted) {
      throw invalid(
          "column "
              + asked.getName()
              + " cannot be descending: only clustering columns have an order");
    }
    return Column.newBuilder()
        .setId(id)
        .setName(asked.getName())
        .setType(type.toString())
        .setDescending(asked.getDescending())
        .build();
  }

  private static void requireName(String what, String name) {
    if (!NAME.matcher(name).matches()) {
      throw invalid(
          Failures.quote(name)
              + " cannot name a "
              + what
              + ": use up to "
              + Limits.NAME_CHARS
              + " letters, digits and underscores, starting with a letter");
    }
  }

  private static Refusal invalid(String message) {
    return new Refusal(Failures.notApplied(Reason.INVALID_REQUEST, message));
  }
}
