package io.ringstore.server;

import static io.ringstore.server.Requests.message;
import static io.ringstore.server.Requests.number;
import static io.ringstore.server.Requests.put;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.KeyRange;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Put;
import io.ringstore.v1.Row;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the API promises, for one writer at a time: operations change rows in place, in order. It
 * shares no code with the product.
 */
final class PlainTable {
  static final String NAME = "ks.model";
  static final List<String> COLUMNS = List.of("p", "up", "down", "a", "b", "s", "m");
  static final CreateTableRequest DEFINITION =
      message(
          CreateTableRequest.class,
          """
      table {
        name: 'ks.model'
        partition_key { name: 'p' type: 'int' }
        clustering_key { name: 'up' type: 'int' }
        clustering_key { name: 'down' type: 'bigint' descending: true }
        columns { name: 'a' type: 'int' }
        columns { name: 'b' type: 'text' }
        columns { name: 's' type: 'set<int>' }
        columns { name: 'm' type: 'map<int,text>' }
      }""");

  private static final String MARKER = "";
  private static final Comparator<List<Value>> KEY_ORDER =
      Comparator.comparingLong((List<Value> key) -> key.get(0).getIntValue())
          .thenComparingLong(key -> -key.get(1).getIntValue());

  /** A scalar is kept as the element 0 of its column. */
  private record Cell(String column, long element, Value value, long expiry) {}

  private final Map<Value, Map<List<Value>, List<Cell>>> partitions = new HashMap<>();

  void apply(MutateRequest request, long stamp) {
    Map<List<Value>, List<Cell>> rows = rows(request.getPartitionKey(0));
    for (Operation operation : request.getOperationsList()) {
      switch (operation.getKindCase()) {
        case PUT ->
            put(
                rows.computeIfAbsent(
                    operation.getPut().getClusteringKeyList(), key -> new ArrayList<>()),
                operation.getPut(),
                stamp);
        case DELETE ->
            rows.keySet()
                .removeIf(
                    key -> compare(key, 0, operation.getDelete().getClusteringKeyList()) == 0);
        case DELETE_RANGE ->
            rows.keySet().removeIf(key -> isInside(key, operation.getDeleteRange()));
        case DELETE_CELLS ->
            rows.getOrDefault(operation.getDeleteCells().getClusteringKeyList(), new ArrayList<>())
                .removeIf(
                    cell -> operation.getDeleteCells().getColumnsList().contains(cell.column));
        case ADD, KIND_NOT_SET -> throw new IllegalArgumentException("no put or delete");
      }
    }
  }

  /** The live rows in a range, in clustering order, with the given columns. */
  List<Row> read(Value partition, KeyRange range, List<String> columns, long now) {
    List<Row> found = new ArrayList<>();
    rows(partition)
        .forEach(
            (key, cells) -> {
              List<Cell> live =
                  cells.stream()
                      .filter(cell -> now < cell.expiry)
                      .sorted(Comparator.comparingLong(Cell::element))
                      .toList();
              if (!live.isEmpty() && isInside(key, range)) {
                List<Value> all = new ArrayList<>(List.of(partition, key.get(0), key.get(1)));
                COLUMNS
                    .subList(3, COLUMNS.size())
                    .forEach(column -> all.add(valueOf(column, live)));
                found.add(
                    Row.newBuilder()
                        .addAllValues(
                            Lists.transform(columns, column -> all.get(COLUMNS.indexOf(column))))
                        .build());
              }
            });
    return found;
  }

  private Map<List<Value>, List<Cell>> rows(Value partition) {
    return partitions.computeIfAbsent(partition, key -> new TreeMap<>(KEY_ORDER));
  }

  private static void put(List<Cell> row, Put put, long stamp) {
    long expiry =
        put.getTtlSeconds() == 0 ? Long.MAX_VALUE : stamp + put.getTtlSeconds() * 1_000_000;
    add(row, MARKER, number(0), expiry);
    put.getColumnsMap()
        .forEach(
            (column, value) -> {
              row.removeIf(cell -> cell.column.equals(column));
              add(row, column, value, expiry);
            });
    put.getRemoveElementsMap()
        .forEach(
            (column, gone) ->
                row.removeIf(
                    cell ->
                        cell.column.equals(column)
                            && gone.getElementsList().contains(number(cell.element))));
    put.getAddElementsMap().forEach((column, value) -> add(row, column, value, expiry));
  }

  private static void add(List<Cell> row, String column, Value value, long expiry) {
    Map<Long, Value> elements = new HashMap<>();
    switch (value.getKindCase()) {
      case NULL_VALUE -> {}
      case SET_VALUE ->
          value
              .getSetValue()
              .getElementsList()
              .forEach(element -> elements.put(element.getIntValue(), element));
      case MAP_VALUE ->
          value
              .getMapValue()
              .getEntriesList()
              .forEach(entry -> elements.put(entry.getKey().getIntValue(), entry.getValue()));
      default -> elements.put(0L, value);
    }
    row.removeIf(cell -> cell.column.equals(column) && elements.containsKey(cell.element));
    elements.forEach((element, held) -> row.add(new Cell(column, element, held, expiry)));
  }

  private static Value valueOf(String column, List<Cell> live) {
    Value.Builder value = Requests.NULL.toBuilder();
    for (Cell cell : Iterables.filter(live, each -> each.column.equals(column))) {
      switch (column) {
        case "s" -> value.getSetValueBuilder().addElements(cell.value);
        case "m" ->
            value
                .getMapValueBuilder()
                .addEntriesBuilder()
                .setKey(number(cell.element))
                .setValue(cell.value);
        default -> value.mergeFrom(cell.value);
      }
    }
    return value.build();
  }

  private static boolean isInside(List<Value> key, KeyRange range) {
    int rest = range.getPrefixCount();
    return compare(key, 0, range.getPrefixList()) == 0
        && compare(key, rest, range.getLower().getValuesList())
            >= (range.getLower().getExclusive() ? 1 : 0)
        && compare(key, rest, range.getUpper().getValuesList())
            <= (range.getUpper().getExclusive() ? -1 : 0);
  }

  private static int compare(List<Value> key, int first, List<Value> values) {
    return Comparators.lexicographical(Comparator.comparingLong(Value::getIntValue))
        .compare(key.subList(first, first + values.size()), values);
  }
}
