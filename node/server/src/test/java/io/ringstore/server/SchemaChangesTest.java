package io.ringstore.server;

import static io.ringstore.server.Requests.assertNotApplied;
import static io.ringstore.server.Requests.get;
import static io.ringstore.server.Requests.keyspace;
import static io.ringstore.server.Requests.message;
import static io.ringstore.server.Requests.number;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.ringstore.v1.AlterTableRequest;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.DropKeyspaceRequest;
import io.ringstore.v1.DropTableRequest;
import io.ringstore.v1.GetTableRequest;
import io.ringstore.v1.ListTablesRequest;
import io.ringstore.v1.Reason;
import io.ringstore.v1.SchemaServiceGrpc;
import io.ringstore.v1.Table;
import io.ringstore.v1.TruncateTableRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@Timeout(120)
@ExtendWith(SharedCluster.class)
class SchemaChangesTest {
  @Test
  void everyNodeServesAChangeAsSoonAsItReturns(TestCluster cluster) {
    for (TestNode through : cluster.nodes) {
      String name = "ks.via_" + through.name;
      Table created = through.schema().createTable(simpleTable(name));
      for (TestNode node : cluster.nodes) {
        assertThat(node.schema().getTable(GetTableRequest.newBuilder().setName(name).build()))
            .isEqualTo(created);
        node.data().mutate(put(name, 1, "first", Consistency.ALL));
      }

      through
          .schema()
          .alterTable(message(AlterTableRequest.class, "name: '" + name + "' drop_columns: 'v'"));
      for (TestNode node : cluster.nodes) {
        assertNotApplied(
            Status.Code.INVALID_ARGUMENT,
            Reason.UNKNOWN_COLUMN,
            () -> node.data().mutate(put(name, 1, "x", Consistency.ONE)));
      }

      through
          .schema()
          .alterTable(
              message(
                  AlterTableRequest.class,
                  "name: '" + name + "' add_columns { name: 'v' type: 'text' }"));
      for (TestNode node : cluster.nodes) {
        assertThat(node.data().get(get(name, 1, Consistency.ONE)).getRow().getValuesList())
            .containsExactly(number(1), Requests.NULL);
      }

      through.schema().truncateTable(TruncateTableRequest.newBuilder().setName(name).build());
      assertThat(cluster.nodes).allMatch(node -> node.read(name, 1, Consistency.ONE) == null);

      through.schema().dropTable(DropTableRequest.newBuilder().setName(name).build());
      for (TestNode node : cluster.nodes) {
        assertNotApplied(
            Status.Code.NOT_FOUND, Reason.UNKNOWN_TABLE, () -> node.read(name, 1, Consistency.ONE));
      }
    }
  }

  @Test
  void aChangeThatDoesNotFitTheSchemaIsRefused(TestCluster cluster) {
    SchemaServiceGrpc.SchemaServiceBlockingStub schema = cluster.node(2).schema();
    schema.createKeyspace(keyspace("refusals", 1));
    Table table = schema.createTable(simpleTable("refusals.t"));

    assertThat(
            schema.createTable(simpleTable("refusals.t").toBuilder().setIfNotExists(true).build()))
        .isEqualTo(table);
    assertNotApplied(
        Status.Code.ALREADY_EXISTS,
        Reason.ALREADY_EXISTS,
        () -> schema.createTable(simpleTable("refusals.t")));
    assertNotApplied(
        Status.Code.NOT_FOUND,
        Reason.UNKNOWN_KEYSPACE,
        () -> schema.createTable(simpleTable("nope.t")));
    assertNotApplied(
        Status.Code.INVALID_ARGUMENT,
        Reason.INVALID_REQUEST,
        () -> schema.createTable(simpleTable("refusals.a b")));
    assertNotApplied(
        Status.Code.INVALID_ARGUMENT,
        Reason.INVALID_REQUEST,
        () -> schema.createKeyspace(keyspace("wide", 4)));
    assertNotApplied(
        Status.Code.INVALID_ARGUMENT,
        Reason.INVALID_REQUEST,
        () ->
            schema.alterTable(
                message(AlterTableRequest.class, "name: 'refusals.t' drop_columns: ['v', 'k']")));
    assertNotApplied(
        Status.Code.FAILED_PRECONDITION,
        Reason.CONFLICT,
        () -> schema.dropKeyspace(DropKeyspaceRequest.newBuilder().setName("refusals").build()));
    assertThat(
            schema
                .listTables(ListTablesRequest.newBuilder().setKeyspace("refusals").build())
                .getTablesList())
        .containsExactly(table);
  }
}
