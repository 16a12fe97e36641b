package io.ringstore.server.api;

import io.grpc.stub.StreamObserver;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Command;
import io.ringstore.server.access.Caller;
import io.ringstore.server.access.Rights;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.Unary;
import io.ringstore.v1.AlterTableRequest;
import io.ringstore.v1.CreateKeyspaceRequest;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.DropKeyspaceRequest;
import io.ringstore.v1.DropKeyspaceResponse;
import io.ringstore.v1.DropTableRequest;
import io.ringstore.v1.DropTableResponse;
import io.ringstore.v1.GetTableRequest;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.ListKeyspacesRequest;
import io.ringstore.v1.ListKeyspacesResponse;
import io.ringstore.v1.ListTablesRequest;
import io.ringstore.v1.ListTablesResponse;
import io.ringstore.v1.SchemaServiceGrpc;
import io.ringstore.v1.Table;
import io.ringstore.v1.TruncateTableRequest;
import java.util.List;
import java.util.function.Function;

/** Keyspaces and tables. Lists come from this node's metadata; changes go through the log. */
public final class SchemaEndpoint extends SchemaServiceGrpc.SchemaServiceImplBase {
  private final Presence presence;

  public SchemaEndpoint(Presence presence) {
    this.presence = presence;
  }

  @Override
  public void createKeyspace(CreateKeyspaceRequest request, StreamObserver<Keyspace> caller) {
    change(
        Command.newBuilder().setCreateKeyspace(request),
        after -> after.keyspace(request.getKeyspace().getName()),
        caller);
  }

  @Override
  public void listKeyspaces(
      ListKeyspacesRequest request, StreamObserver<ListKeyspacesResponse> caller) {
    Unary.answerNow(
        caller,
        () ->
            ListKeyspacesResponse.newBuilder()
                .addAllKeyspaces(
                    Caller.current().rights().visible(metadata().cluster()).getKeyspacesList())
                .build());
  }

  @Override
  public void dropKeyspace(
      DropKeyspaceRequest request, StreamObserver<DropKeyspaceResponse> caller) {
    change(
        Command.newBuilder().setDropKeyspace(request),
        after -> DropKeyspaceResponse.getDefaultInstance(),
        caller);
  }

  @Override
  public void createTable(CreateTableRequest request, StreamObserver<Table> caller) {
    changeTable(Command.newBuilder().setCreateTable(request), request.getTable().getName(), caller);
  }

  @Override
  public void getTable(GetTableRequest request, StreamObserver<Table> caller) {
    Unary.answerNow(caller, () -> metadata().table(request.getName()).definition());
  }

  @Override
  public void listTables(ListTablesRequest request, StreamObserver<ListTablesResponse> caller) {
    Unary.answerNow(
        caller,
        () ->
            ListTablesResponse.newBuilder()
                .addAllTables(visibleTables(request.getKeyspace()))
                .build());
  }

  @Override
  public void alterTable(AlterTableRequest request, StreamObserver<Table> caller) {
    changeTable(Command.newBuilder().setAlterTable(request), request.getName(), caller);
  }

  @Override
  public void truncateTable(TruncateTableRequest request, StreamObserver<Table> caller) {
    changeTable(Command.newBuilder().setTruncateTable(request), request.getName(), caller);
  }

  @Override
  public void dropTable(DropTableRequest request, StreamObserver<DropTableResponse> caller) {
    change(
        Command.newBuilder().setDropTable(request),
        after -> DropTableResponse.getDefaultInstance(),
        caller);
  }

  private List<Table> visibleTables(String scope) {
    Rights rights = Caller.current().rights();
    if (!scope.isEmpty()) {
      rights.requireSight(scope);
    }
    return metadata().tablesIn(scope).stream()
        .filter(table -> rights.sees(table.name()))
        .map(TableSchema::definition)
        .toList();
  }

  private void changeTable(Command.Builder command, String name, StreamObserver<Table> caller) {
    change(command, after -> after.table(name).definition(), caller);
  }

  private <T> void change(
      Command.Builder command, Function<Metadata, T> response, StreamObserver<T> caller) {
    Unary.answer(
        caller,
        () ->
            presence
                .require()
                .commit(Caller.current(), command)
                .thenApply(made -> response.apply(made.metadata())));
  }

  private Metadata metadata() {
    return presence.require().membership().metadata();
  }
}
