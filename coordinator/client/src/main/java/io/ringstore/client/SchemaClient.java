package io.ringstore.client;

import io.ringstore.client.UnaryCalls.Effect;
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

/**
 * The schema service. Calls block, and fail with {@link RingstoreException}. A change whose outcome
 * is unknown is not repeated, except a creation with {@code if_not_exists}.
 */
public final class SchemaClient {
  private final UnaryCalls calls;

  SchemaClient(UnaryCalls calls) {
    this.calls = calls;
  }

  /** Creates a keyspace. */
  public Keyspace createKeyspace(CreateKeyspaceRequest request) {
    return calls.call(
        SchemaServiceGrpc.getCreateKeyspaceMethod(), request, creation(request.getIfNotExists()));
  }

  /** Lists all keyspaces, by name. */
  public ListKeyspacesResponse listKeyspaces(ListKeyspacesRequest request) {
    return calls.call(SchemaServiceGrpc.getListKeyspacesMethod(), request, Effect.READ);
  }

  /** Removes a keyspace that has no tables. */
  public DropKeyspaceResponse dropKeyspace(DropKeyspaceRequest request) {
    return calls.call(SchemaServiceGrpc.getDropKeyspaceMethod(), request, Effect.CHANGE);
  }

  /** Creates a table. */
  public Table createTable(CreateTableRequest request) {
    return calls.call(
        SchemaServiceGrpc.getCreateTableMethod(), request, creation(request.getIfNotExists()));
  }

  /** Describes a table. */
  public Table getTable(GetTableRequest request) {
    return calls.call(SchemaServiceGrpc.getGetTableMethod(), request, Effect.READ);
  }

  /** Lists tables, by name. */
  public ListTablesResponse listTables(ListTablesRequest request) {
    return calls.call(SchemaServiceGrpc.getListTablesMethod(), request, Effect.READ);
  }

  /** Adds and drops columns, and changes the default TTL. */
  public Table alterTable(AlterTableRequest request) {
    return calls.call(SchemaServiceGrpc.getAlterTableMethod(), request, Effect.CHANGE);
  }

  /** Removes all rows of a table. */
  public Table truncateTable(TruncateTableRequest request) {
    return calls.call(SchemaServiceGrpc.getTruncateTableMethod(), request, Effect.CHANGE);
  }

  /** Removes a table with its rows. */
  public DropTableResponse dropTable(DropTableRequest request) {
    return calls.call(SchemaServiceGrpc.getDropTableMethod(), request, Effect.CHANGE);
  }

  private static Effect creation(boolean ifNotExists) {
    return ifNotExists ? Effect.REPEATABLE_CHANGE : Effect.CHANGE;
  }
}
