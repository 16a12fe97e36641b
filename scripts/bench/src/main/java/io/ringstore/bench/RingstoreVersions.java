package io.ringstore.bench;

import static java.util.Objects.requireNonNull;

import io.ringstore.bench.Versions.Answer;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.TableHandle;
import io.ringstore.client.TypedRow;
import io.ringstore.v1.Column;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.Table;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** A linearizable table, through the Java client's fluent layer. Each write has a request id. */
final class RingstoreVersions implements Versions {
  private final TableHandle table;

  RingstoreVersions(RingstoreClient client, String keyspace, String name) {
    Table.Builder definition =
        Table.newBuilder()
            .setName(keyspace + "." + name)
            .addPartitionKey(Column.newBuilder().setName("id").setType("bigint"))
            .addColumns(Column.newBuilder().setName("version").setType("bigint"))
            .addColumns(Column.newBuilder().setName("value").setType("blob"))
            .setLinearizable(true);
    client.schema().createTable(CreateTableRequest.newBuilder().setTable(definition).build());
    table = client.table(definition.getName());
  }

  @Override
  public CompletionStage<Answer> advance(long key, long expected, byte[] value) {
    return table
        .partition(key)
        .put()
        .set("version", expected + 1)
        .set("value", value)
        .ifEqual("version", expected == 0 ? null : expected)
        .tryExecuteAsync()
        .thenApply(
            result ->
                result.applied()
                    ? new Answer(true, expected + 1)
                    : new Answer(false, versionOf(result.currentRows().stream().findAny())));
  }

  @Override
  public long version(long key) {
    return versionOf(table.partition(key).get());
  }

  @Override
  public Optional<Adder> adder() {
    return Optional.of(key -> table.partition(key).increment().by("version", 1).executeAsync());
  }

  /** The client routes that way by itself. */
  @Override
  public Versions throughOneCoordinator() {
    return this;
  }

  private static long versionOf(Optional<TypedRow> row) {
    return row.isEmpty() ? 0 : requireNonNull(row.get().getLong("version"));
  }
}
