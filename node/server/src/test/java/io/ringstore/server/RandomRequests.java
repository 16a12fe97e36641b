package io.ringstore.server;

import static io.ringstore.server.Requests.number;
import static io.ringstore.server.Requests.text;

import io.ringstore.v1.Bound;
import io.ringstore.v1.KeyRange;
import io.ringstore.v1.MapValue;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Projection;
import io.ringstore.v1.Put;
import io.ringstore.v1.SetValue;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Random parts of requests to a {@link PlainTable}, over so few keys that they often collide. */
record RandomRequests(Random random) {
  static final int PARTITIONS = 8;

  Value partition() {
    return number(random.nextInt(PARTITIONS));
  }

  List<Value> values(int count) {
    return Stream.generate(() -> number(random.nextInt(-2, 3))).limit(count).toList();
  }

  MutateRequest mutation() {
    return MutateRequest.newBuilder()
        .setTable(PlainTable.NAME)
        .addPartitionKey(partition())
        .addAllOperations(Stream.generate(this::operation).limit(1 + random.nextInt(4)).toList())
        .build();
  }

  KeyRange range() {
    KeyRange.Builder range = KeyRange.newBuilder().addAllPrefix(values(random.nextInt(2)));
    if (random.nextInt(3) > 0) {
      range.setLower(bound(2 - range.getPrefixCount()));
    }
    if (random.nextInt(3) > 0) {
      range.setUpper(bound(2 - range.getPrefixCount()));
    }
    return range.build();
  }

  /** Some columns in some order, or none, which asks for all. */
  Projection projection() {
    List<String> columns = new ArrayList<>(PlainTable.COLUMNS);
    Collections.shuffle(columns, random);
    return Projection.newBuilder()
        .addAllColumns(
            columns.subList(0, random.nextBoolean() ? 0 : random.nextInt(columns.size())))
        .build();
  }

  private Bound bound(int columns) {
    return Bound.newBuilder()
        .addAllValues(values(1 + random.nextInt(columns)))
        .setExclusive(random.nextBoolean())
        .build();
  }

  private Operation operation() {
    Operation.Builder operation = Operation.newBuilder();
    int kind = random.nextInt(100);
    if (kind < 72) {
      operation.setPut(randomPut());
    } else if (kind < 81) {
      operation
          .getDeleteCellsBuilder()
          .addAllClusteringKey(values(2))
          .addColumns(valueColumn())
          .addColumns(valueColumn());
    } else if (kind < 94) {
      operation.getDeleteBuilder().addAllClusteringKey(values(kind < 90 ? 2 : kind < 93 ? 1 : 0));
    } else {
      operation.setDeleteRange(range());
    }
    return operation.build();
  }

  private Put randomPut() {
    Put.Builder put = Put.newBuilder().addAllClusteringKey(values(2));
    for (int i = random.nextInt(5); i > 0; i--) {
      String column = valueColumn();
      switch (random.nextInt(column.equals("s") || column.equals("m") ? 7 : 3)) {
        case 0 -> put.putColumns(column, Requests.NULL);
        case 1, 2 -> put.putColumns(column, valueFor(column));
        case 3, 4 -> put.putAddElements(column, valueFor(column));
        default ->
            put.putRemoveElements(column, SetValue.newBuilder().addAllElements(values(2)).build());
      }
    }
    return (random.nextInt(5) == 0 ? put.setTtlSeconds(random.nextBoolean() ? 1 : 3600) : put)
        .build();
  }

  private String valueColumn() {
    return PlainTable.COLUMNS.get(random.nextInt(3, PlainTable.COLUMNS.size()));
  }

  private Value valueFor(String column) {
    return switch (column) {
      case "a" -> number(random.nextInt());
      case "b" -> text("t" + random.nextInt(1000));
      case "s" ->
          Value.newBuilder()
              .setSetValue(SetValue.newBuilder().addAllElements(values(random.nextInt(4))))
              .build();
      default ->
          Value.newBuilder()
              .setMapValue(
                  MapValue.newBuilder()
                      .addAllEntries(
                          values(random.nextInt(4)).stream()
                              .map(
                                  key ->
                                      MapValue.Entry.newBuilder()
                                          .setKey(key)
                                          .setValue(valueFor("b"))
                                          .build())
                              .toList()))
              .build();
    };
  }
}
