package io.ringstore.checker;

import io.ringstore.v1.Add;
import io.ringstore.v1.Bound;
import io.ringstore.v1.Call;
import io.ringstore.v1.Column;
import io.ringstore.v1.ColumnTest;
import io.ringstore.v1.Condition;
import io.ringstore.v1.Delete;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.KeyRange;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Operator;
import io.ringstore.v1.Put;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Result;
import io.ringstore.v1.Row;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Translates actions and answers to and from the API, for a table {@code (p, c, a)}. */
public record CheckedTable(String name) {
  private static final String VALUE = "a";

  public Table.Builder definition() {
    return Table.newBuilder()
        .setName(name)
        .setLinearizable(true)
        .addPartitionKey(column("p"))
        .addClusteringKey(column("c"))
        .addColumns(column(VALUE));
  }

  public Call.Builder call(int partition, Action action) {
    Call.Builder call = Call.newBuilder();
    if (action instanceof Action.Write write) {
      MutateRequest.Builder request =
          call.getMutateBuilder().setTable(name).addPartitionKey(number(partition));
      write.guards().forEach(guard -> request.addConditions(condition(guard)));
      write.changes().forEach(change -> request.addOperations(operation(change)));
    } else if (action instanceof Action.Get get) {
      call.setGet(
          GetRequest.newBuilder()
              .setTable(name)
              .addPartitionKey(number(partition))
              .addClusteringKey(number(get.row())));
    } else {
      call.setQuery(
          QueryRequest.newBuilder()
              .setTable(name)
              .addPartitionKey(number(partition))
              .setReverse(((Action.Slice) action).reverse()));
    }
    return call;
  }

  /** The answer in a result, which must be neither a failure nor one page of several. */
  public static Answer answer(Result result) {
    if (result.hasMutate()) {
      MutateResponse response = result.getMutate();
      return response.getApplied()
          ? new Answer.Applied(
              response.getSumsList().stream()
                  .map(sums -> sums.getColumnsOrThrow(VALUE).getIntValue())
                  .toList())
          : new Answer.Unmet(
              response.getUnmet().getCondition(), values(response.getUnmet().getRowsList()));
    }
    if (result.hasGet()) {
      return new Answer.Found(
          values(result.getGet().hasRow() ? List.of(result.getGet().getRow()) : List.of()));
    }
    if (!result.hasPage() || !result.getPage().getNextPageToken().isEmpty()) {
      throw new IllegalArgumentException("not a whole answer: " + result);
    }
    return new Answer.Found(values(result.getPage().getRowsList()));
  }

  private static Map<Integer, Long> values(List<Row> rows) {
    Map<Integer, Long> values = new TreeMap<>();
    rows.forEach(
        row -> values.put((int) row.getValues(1).getIntValue(), row.getValues(2).getIntValue()));
    return values;
  }

  private static Condition.Builder condition(Guard guard) {
    Condition.Builder condition = Condition.newBuilder().addClusteringKey(number(guard.row()));
    return switch (guard.test()) {
      case EXISTS -> condition.setExists(true);
      case ABSENT -> condition.setExists(false);
      default ->
          condition.setColumn(
              ColumnTest.newBuilder()
                  .setName(VALUE)
                  .setOperator(Operator.valueOf(guard.test().name()))
                  .setValue(number(guard.value())));
    };
  }

  private static Operation.Builder operation(Change change) {
    Operation.Builder operation = Operation.newBuilder();
    if (change instanceof Change.Put put) {
      return operation.setPut(
          Put.newBuilder()
              .addClusteringKey(number(put.row()))
              .putColumns(VALUE, number(put.value()))
              .setTtlSeconds(put.ttlSeconds()));
    }
    if (change instanceof Change.Add add) {
      return operation.setAdd(
          Add.newBuilder()
              .addClusteringKey(number(add.row()))
              .putColumns(VALUE, number(add.amount())));
    }
    if (change instanceof Change.DeleteRow delete) {
      return operation.setDelete(Delete.newBuilder().addClusteringKey(number(delete.row())));
    }
    if (change instanceof Change.DeleteRange range) {
      return operation.setDeleteRange(
          KeyRange.newBuilder()
              .setLower(Bound.newBuilder().addValues(number(range.first())))
              .setUpper(Bound.newBuilder().addValues(number(range.last()))));
    }
    return operation.setDelete(Delete.getDefaultInstance());
  }

  private static Value number(long value) {
    return Value.newBuilder().setIntValue(value).build();
  }

  private static Column.Builder column(String name) {
    return Column.newBuilder().setName(name).setType("bigint");
  }
}
