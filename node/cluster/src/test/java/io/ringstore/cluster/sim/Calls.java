package io.ringstore.cluster.sim;

import com.google.protobuf.NullValue;
import io.ringstore.peer.v1.Command;
import io.ringstore.v1.AlterTableRequest;
import io.ringstore.v1.Bound;
import io.ringstore.v1.Call;
import io.ringstore.v1.Column;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.Delete;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.KeyRange;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Put;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;

/**
 * Requests for the simulated table: partition {@code p}, clustering {@code c}, values {@code a} and
 * {@code b}.
 */
final class Calls {
  static final Value NULL = Value.newBuilder().setNullValue(NullValue.NULL_VALUE).build();

  private Calls() {}

  static Command.Builder createTable() {
    Table.Builder table =
        Table.newBuilder()
            .setName(SimCluster.TABLE)
            .addPartitionKey(column("p"))
            .addClusteringKey(column("c"))
            .addColumns(column("a"))
            .addColumns(column("b"));
    return Command.newBuilder().setCreateTable(CreateTableRequest.newBuilder().setTable(table));
  }

  static Command.Builder addColumn(String name) {
    return Command.newBuilder()
        .setAlterTable(
            AlterTableRequest.newBuilder().setName(SimCluster.TABLE).addAddColumns(column(name)));
  }

  static Value number(long value) {
    return Value.newBuilder().setIntValue(value).build();
  }

  static Call of(MutateRequest.Builder request) {
    return Call.newBuilder().setMutate(request).build();
  }

  static MutateRequest.Builder put(int partition, int row, long a) {
    return put(partition, row(row).putColumns("a", number(a)));
  }

  static MutateRequest.Builder put(int partition, Put.Builder put) {
    return mutate(partition).addOperations(Operation.newBuilder().setPut(put));
  }

  static Put.Builder row(int row) {
    return Put.newBuilder().addClusteringKey(number(row));
  }

  static MutateRequest.Builder delete(int partition, int row) {
    return mutate(partition)
        .addOperations(
            Operation.newBuilder().setDelete(Delete.newBuilder().addClusteringKey(number(row))));
  }

  /** Deletes the rows from {@code first} to {@code last}, both inclusive. */
  static MutateRequest.Builder deleteRange(int partition, int first, int last) {
    KeyRange.Builder range =
        KeyRange.newBuilder()
            .setLower(Bound.newBuilder().addValues(number(first)))
            .setUpper(Bound.newBuilder().addValues(number(last)));
    return mutate(partition).addOperations(Operation.newBuilder().setDeleteRange(range));
  }

  static GetRequest.Builder get(int partition, int row) {
    return GetRequest.newBuilder()
        .setTable(SimCluster.TABLE)
        .addPartitionKey(number(partition))
        .addClusteringKey(number(row));
  }

  static QueryRequest.Builder query(int partition) {
    return QueryRequest.newBuilder().setTable(SimCluster.TABLE).addPartitionKey(number(partition));
  }

  static MutateRequest.Builder mutate(int partition) {
    return MutateRequest.newBuilder().setTable(SimCluster.TABLE).addPartitionKey(number(partition));
  }

  private static Column.Builder column(String name) {
    return Column.newBuilder().setName(name).setType("bigint");
  }
}
