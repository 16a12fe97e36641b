package io.ringstore.server;

import static io.ringstore.server.Requests.assertNotApplied;
import static io.ringstore.server.Requests.get;
import static io.ringstore.server.Requests.message;
import static io.ringstore.server.Requests.number;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static io.ringstore.server.Requests.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServerReflectionResponse;
import io.grpc.reflection.v1.ServiceResponse;
import io.grpc.stub.BlockingClientCall;
import io.ringstore.v1.BatchGetRequest;
import io.ringstore.v1.BatchMutateRequest;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.DropTableRequest;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Projection;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import io.ringstore.v1.Row;
import io.ringstore.v1.RowPage;
import io.ringstore.v1.ScanRequest;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@Timeout(120)
@ExtendWith(SharedCluster.class)
class DataApiTest {
  private final TestCluster cluster;
  private final TestNode node;

  DataApiTest(TestCluster cluster) {
    this.cluster = cluster;
    this.node = cluster.node(0);
  }

  @Test
  void eachEntryOfABatchHasItsOwnResultAndWritesKeepTheirOrder() {
    node.schema().createTable(simpleTable("ks.batch"));
    BatchMutateRequest.Builder writes =
        BatchMutateRequest.newBuilder().addRequests(put("ks.nope", 0, "lost", Consistency.QUORUM));
    IntStream.range(1, 1000)
        .forEach(i -> writes.addRequests(put("ks.batch", i % 10, "v" + i, Consistency.QUORUM)));

    List<Result> written = node.data().batchMutate(writes.build()).getResultsList();
    List<Result> read =
        cluster
            .node(1)
            .data()
            .batchGet(
                BatchGetRequest.newBuilder()
                    .addRequests(get("ks.batch", 7, Consistency.QUORUM))
                    .addRequests(get("ks.nope", 7, Consistency.QUORUM))
                    .addRequests(get("ks.batch", 10, Consistency.QUORUM))
                    .build())
            .getResultsList();

    assertThat(written).map(Result::getId).isEqualTo(LongStream.range(0, 1000).boxed().toList());
    assertThat(written.get(0).getFailure().getReason()).isEqualTo(Reason.UNKNOWN_TABLE);
    assertThat(written.subList(1, 1000)).allMatch(Result::hasMutate);
    assertThat(read.get(0).getGet().getRow().getValuesList())
        .containsExactly(number(7), text("v997"));
    assertThat(read.get(1).getFailure().getReason()).isEqualTo(Reason.UNKNOWN_TABLE);
    assertThat(read.get(2)).isEqualTo(message(Result.class, "id: 2 get {}"));

    writes.addRequests(put("ks.batch", 10, "one too many", Consistency.QUORUM));
    assertNotApplied(
        Status.Code.INVALID_ARGUMENT,
        Reason.LIMIT_EXCEEDED,
        () -> node.data().batchMutate(writes.build()));
    assertThat(node.read("ks.batch", 10, Consistency.ALL)).isNull();
  }

  @Test
  void valuesOf16MibAreStoredAndPagedOneAtATime() {
    node.schema().createTable(simpleTable("ks.large"));
    String value = "0123456789abcdef".repeat(1 << 20);
    node.data().mutate(put("ks.large", 1, value, Consistency.ALL));
    node.data().mutate(put("ks.large", 2, value, Consistency.ALL));

    ScanRequest.Builder scan = ScanRequest.newBuilder().setTable("ks.large");
    RowPage first = cluster.node(1).data().scan(scan.build());
    RowPage second =
        cluster.node(2).data().scan(scan.setPageToken(first.getNextPageToken()).build());

    // Compared as booleans, so that a failure does not print the values.
    assertThat(value.equals(cluster.node(2).read("ks.large", 1, Consistency.ALL))).isTrue();
    assertThat(
            Stream.of(first, second)
                .map(
                    page ->
                        page.getRowsCount() == 1
                            && value.equals(page.getRows(0).getValues(1).getTextValue())))
        .containsExactly(true, true);
    assertThat(first.getRows(0).getValues(0)).isNotEqualTo(second.getRows(0).getValues(0));
    node.schema().dropTable(DropTableRequest.newBuilder().setName("ks.large").build());
  }

  @Test
  void aBackfillLosesToNewerWritesAndCellsTellTheirTimes() {
    CreateTableRequest.Builder table = simpleTable("ks.times").toBuilder();
    table.getTableBuilder().setDefaultTtlSeconds(100_000);
    node.schema().createTable(table.build());
    long stamp = node.data().mutate(put("ks.times", 1, "new", Consistency.QUORUM)).getStampMicros();
    node.data()
        .mutate(
            put("ks.times", 1, "old", Consistency.QUORUM).toBuilder()
                .setTimestampMicros(stamp - 1)
                .build());

    Row row =
        node.data()
            .get(
                get("ks.times", 1, Consistency.QUORUM).toBuilder()
                    .setProjection(message(Projection.class, "columns: 'v' cell_times: true"))
                    .build())
            .getRow();

    assertThat(row.getValuesList()).containsExactly(text("new"));
    assertThat(row.getCellTimes(0).getWriteTimeMicros()).isEqualTo(stamp);
    assertThat(row.getCellTimes(0).getTtlSeconds()).isBetween(99_000L, 100_000L);
  }

  @Test
  void deletingARangeThatHoldsNoKeysSucceedsAndChangesNothing() {
    node.schema()
        .createTable(
            message(
                CreateTableRequest.class,
                "table { name: 'ks.wide' partition_key { name: 'k' type: 'int' } clustering_key { name: 'c' type: 'int' } }"));
    String partition = "table: 'ks.wide' partition_key { int_value: 1 } consistency: ALL ";
    node.data()
        .mutate(
            message(
                MutateRequest.class,
                partition + "operations { put { clustering_key { int_value: 2 } } }"));

    node.data()
        .mutate(
            message(
                MutateRequest.class,
                partition
                    + "operations { delete_range { lower { values { int_value: 3 } } upper { values { int_value: 1 } } } }"));

    assertThat(node.data().query(message(QueryRequest.class, partition)).getRowsList()).hasSize(1);
  }

  @Test
  void healthAndReflectionAnswer() throws Exception {
    BlockingClientCall<ServerReflectionRequest, ServerReflectionResponse> reflection =
        ServerReflectionGrpc.newBlockingV2Stub(node.channel()).serverReflectionInfo();
    reflection.write(ServerReflectionRequest.newBuilder().setListServices("").build());
    reflection.write(
        ServerReflectionRequest.newBuilder()
            .setFileContainingSymbol("ringstore.v1.DataService.Mutate")
            .build());
    reflection.halfClose();

    assertThat(reflection.read().getListServicesResponse().getServiceList())
        .map(ServiceResponse::getName)
        .contains(
            "ringstore.v1.DataService",
            "ringstore.v1.SchemaService",
            "ringstore.v1.AdminService",
            "grpc.health.v1.Health");
    assertThat(reflection.read().getFileDescriptorResponse().getFileDescriptorProtoList())
        .contains(MutateRequest.getDescriptor().getFile().toProto().toByteString());
    assertThat(cluster.nodes).allMatch(each -> each.health() == ServingStatus.SERVING);
  }
}
