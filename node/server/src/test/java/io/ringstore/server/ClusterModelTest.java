package io.ringstore.server;

import static io.ringstore.server.Requests.number;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.protobuf.Message;
import io.ringstore.v1.CheckRequest;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.GetResponse;
import io.ringstore.v1.KeyRange;
import io.ringstore.v1.LocateRequest;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Projection;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Row;
import io.ringstore.v1.RowPage;
import io.ringstore.v1.ScanRequest;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Random operations against three nodes, which take turns to be down. With no hints and no repair,
 * only the reads can make up for what a replica has missed. Each is compared to a {@link
 * PlainTable}.
 */
@Timeout(300)
class ClusterModelTest {
  private static final int ROUNDS = 6;

  @AutoClose private final TestCluster cluster = new TestCluster();
  private final Random random = new Random(Long.getLong("model.seed", 1));
  private final RandomRequests requests = new RandomRequests(random);
  private final PlainTable model = new PlainTable();
  private final Map<Long, Value> partitionsByToken = new TreeMap<>();
  private int rowsCompared;
  private int calls;

  @Test
  void everyReadMatchesAPlainTableWhileReplicasMissWrites() {
    cluster.foundThree("max_hints=0", "repair_interval=30d");
    cluster.node(0).schema().createTable(PlainTable.DEFINITION);
    for (int p = 0; p < RandomRequests.PARTITIONS; p++) {
      LocateRequest where =
          LocateRequest.newBuilder().setTable(PlainTable.NAME).addPartitionKey(number(p)).build();
      partitionsByToken.put(cluster.node(0).admin().locate(where).getToken(), number(p));
    }

    for (int round = 0; round < ROUNDS; round++) {
      TestNode away = cluster.node(round % 3);
      cluster.stop(away);
      for (int step = 0; step < 120; step++) {
        switch (random.nextInt(12)) {
          case 0, 1 -> compareGet();
          case 2, 3, 4 -> compareQuery();
          default -> write();
        }
      }
      if (round % 2 == 1) {
        compareScan();
      }
      cluster.start(away);
      assertThat(away.admin().check(CheckRequest.getDefaultInstance()).getProblemsList())
          .as("differences between the replicas")
          .isNotEmpty();
    }
    compareScan();

    assertThat(rowsCompared).isGreaterThan(500);
  }

  private void write() {
    MutateRequest request = requests.mutation();
    model.apply(request, anyNode().mutate(request).getStampMicros());
  }

  private void compareGet() {
    GetRequest request =
        GetRequest.newBuilder()
            .setTable(PlainTable.NAME)
            .addPartitionKey(requests.partition())
            .addAllClusteringKey(requests.values(2))
            .setProjection(requests.projection())
            .build();
    KeyRange row = KeyRange.newBuilder().addAllPrefix(request.getClusteringKeyList()).build();
    compare(
        request,
        now -> model.read(request.getPartitionKey(0), row, columns(request.getProjection()), now),
        () ->
            Stream.of(anyNode().get(request))
                .filter(GetResponse::hasRow)
                .map(GetResponse::getRow)
                .toList());
  }

  private void compareQuery() {
    QueryRequest request =
        QueryRequest.newBuilder()
            .setTable(PlainTable.NAME)
            .addPartitionKey(requests.partition())
            .setRange(random.nextInt(3) == 0 ? KeyRange.getDefaultInstance() : requests.range())
            .setReverse(random.nextBoolean())
            .setLimit(random.nextBoolean() ? 0 : random.nextInt(7))
            .setPageSize(1 + random.nextInt(3))
            .setProjection(requests.projection())
            .build();
    compare(
        request,
        now -> {
          List<Row> rows =
              model.read(
                  request.getPartitionKey(0),
                  request.getRange(),
                  columns(request.getProjection()),
                  now);
          return (request.getReverse() ? Lists.reverse(rows) : rows)
              .stream()
                  .limit(request.getLimit() == 0 ? Long.MAX_VALUE : request.getLimit())
                  .toList();
        },
        () ->
            allPages(
                request.getPageSize(),
                token -> anyNode().query(request.toBuilder().setPageToken(token).build())));
  }

  private void compareScan() {
    ScanRequest request =
        ScanRequest.newBuilder()
            .setTable(PlainTable.NAME)
            .setSplitCount(1 + random.nextInt(4))
            .setPageSize(1 + random.nextInt(5))
            .build();
    compare(
        request,
        now ->
            partitionsByToken.values().stream()
                .flatMap(
                    p ->
                        model
                            .read(p, KeyRange.getDefaultInstance(), PlainTable.COLUMNS, now)
                            .stream())
                .toList(),
        () ->
            IntStream.range(0, request.getSplitCount())
                .boxed()
                .flatMap(
                    split ->
                        allPages(
                            request.getPageSize(),
                            token ->
                                anyNode()
                                    .scan(
                                        request.toBuilder()
                                            .setSplitIndex(split)
                                            .setPageToken(token)
                                            .build()))
                            .stream())
                .toList());
  }

  /** A read during which one of its cells expired has two right answers, and is made again. */
  private void compare(
      Message request, LongFunction<List<Row>> expectedAt, Supplier<List<Row>> read) {
    List<Row> expected;
    List<Row> actual;
    do {
      expected = expectedAt.apply(System.currentTimeMillis() * 1000);
      actual = read.get();
    } while (!expected.equals(expectedAt.apply((System.currentTimeMillis() + 1) * 1000)));
    assertThat(actual).as("%s", request).isEqualTo(expected);
    rowsCompared += actual.size();
  }

  private static List<Row> allPages(int pageSize, Function<String, RowPage> pageAt) {
    List<Row> rows = new ArrayList<>();
    String token = "";
    do {
      RowPage page = pageAt.apply(token);
      assertThat(page.getRowsList()).hasSizeLessThanOrEqualTo(pageSize);
      rows.addAll(page.getRowsList());
      token = page.getNextPageToken();
    } while (!token.isEmpty());
    return rows;
  }

  /**
   * In turn rather than at random: how many pages are read depends on the time, and the seed's
   * writes must not.
   */
  private DataServiceGrpc.DataServiceBlockingStub anyNode() {
    List<TestNode> running = cluster.running();
    return running.get(calls++ % running.size()).data();
  }

  private static List<String> columns(Projection projection) {
    return projection.getColumnsCount() == 0 ? PlainTable.COLUMNS : projection.getColumnsList();
  }
}
