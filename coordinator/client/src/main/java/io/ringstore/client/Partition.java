package io.ringstore.client;

import io.ringstore.v1.GetRequest;
import io.ringstore.v1.GetResponse;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Value;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * One partition of a table. Its rows are named by their clustering key, which is empty in a table
 * without clustering columns. Immutable.
 */
public final class Partition {
  private final TableHandle table;
  private final List<Value> key;

  Partition(TableHandle table, List<Value> key) {
    this.table = table;
    this.key = key;
  }

  /** Reads one row. */
  public Optional<TypedRow> get(Object... clusteringKey) {
    return LoopFuture.await(getAsync(clusteringKey));
  }

  public CompletableFuture<Optional<TypedRow>> getAsync(Object... clusteringKey) {
    GetRequest request =
        GetRequest.newBuilder()
            .setTable(table.name)
            .addAllPartitionKey(key)
            .addAllClusteringKey(Values.list(clusteringKey))
            .setConsistency(table.consistency)
            .setProjection(table.projection)
            .build();
    return table.client.getAsync(request).thenApply(Partition::row);
  }

  /** Every row, in clustering order. */
  public Query query() {
    return query(Slice.all());
  }

  /** The rows of a slice, in clustering order. */
  public Query query(Slice slice) {
    return new Query(
        table.client,
        QueryRequest.newBuilder()
            .setTable(table.name)
            .addAllPartitionKey(key)
            .setRange(slice.range())
            .setConsistency(table.consistency)
            .setProjection(table.projection)
            .build());
  }

  /** Starts a mutation with {@link Mutation#put}. */
  public Mutation put(Object... clusteringKey) {
    return mutation().put(clusteringKey);
  }

  /** Starts a mutation with {@link Mutation#increment}. */
  public Mutation increment(Object... clusteringKey) {
    return mutation().increment(clusteringKey);
  }

  /** Starts a mutation with {@link Mutation#delete}. */
  public Mutation delete(Object... clusteringKey) {
    return mutation().delete(clusteringKey);
  }

  /** Starts a mutation with {@link Mutation#deleteSlice}. */
  public Mutation deleteSlice(Slice slice) {
    return mutation().deleteSlice(slice);
  }

  /** Starts a mutation with no operations yet. */
  public Mutation mutation() {
    return new Mutation(
        table.client,
        MutateRequest.newBuilder()
            .setTable(table.name)
            .addAllPartitionKey(key)
            .setConsistency(table.consistency));
  }

  private static Optional<TypedRow> row(GetResponse response) {
    return response.hasRow()
        ? Optional.of(new TypedRow(response.getColumnsList(), response.getRow()))
        : Optional.empty();
  }
}
