package io.ringstore.server;

import static io.ringstore.server.Requests.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.client.Mutation;
import io.ringstore.client.Partition;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.RingstoreException;
import io.ringstore.client.TableHandle;
import io.ringstore.client.TypedRow;
import io.ringstore.v1.Column;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.provider.Arguments;

/** A linearizable table on real nodes, behind the Java client's fluent layer. */
@Timeout(120)
@ExtendWith(SharedCluster.class)
abstract class WithLinearizableTable {
  static TestCluster cluster;
  static RingstoreClient client;
  static TableHandle table;

  /** Each test has a partition of its own. */
  String key;

  Partition p;

  @BeforeAll
  static void connect(TestCluster shared, TestInfo test) {
    cluster = shared;
    client = RingstoreClient.builder().contactPoints(cluster.node(0).address()).build();
    table =
        create("ks." + test.getTestClass().orElseThrow().getSimpleName().toLowerCase(Locale.ROOT));
  }

  @AfterAll
  static void disconnect() {
    client.close();
  }

  @BeforeEach
  void choosePartition(TestInfo test) {
    key = test.getDisplayName();
    p = table.partition(key);
  }

  /** A table {@code (k text, c int)} with a column named after each type. */
  static TableHandle create(String name) {
    CreateTableRequest.Builder request =
        message(
            CreateTableRequest.class,
            """
            table {
              linearizable: true
              partition_key { name: 'k' type: 'text' }
              clustering_key { name: 'c' type: 'int' }
              columns { name: 'set' type: 'set<int>' }
              columns { name: 'map' type: 'map<text,int>' }
            }
            """)
            .toBuilder();
    ordered()
        .map(arguments -> (String) arguments.get()[0])
        .forEach(
            type ->
                request
                    .getTableBuilder()
                    .addColumns(Column.newBuilder().setName(type).setType(type)));
    request.getTableBuilder().setName(name);
    client.schema().createTable(request.build());
    return client.table(name);
  }

  /** Pairs whose order a comparison of the wrong kind, such as one of stored bytes, would miss. */
  static Stream<Arguments> ordered() {
    return Stream.of(
        Arguments.of("text", "\uFFFD", "\uD83D\uDE00"),
        Arguments.of("blob", new byte[] {0x7f, 0}, new byte[] {(byte) 0x80}),
        Arguments.of("boolean", false, true),
        Arguments.of("int", -1, 1),
        Arguments.of("bigint", Long.MIN_VALUE, Long.MAX_VALUE),
        Arguments.of("double", -2.0, -1.0),
        Arguments.of("decimal", new BigDecimal("9.99"), new BigDecimal("10")),
        Arguments.of("timestamp", Instant.ofEpochSecond(-1), Instant.ofEpochSecond(0, 1_000)),
        Arguments.of("date", LocalDate.of(1969, 12, 31), LocalDate.of(1970, 1, 2)),
        Arguments.of("uuid", new UUID(1, 0), new UUID(-1, 0)),
        Arguments.of(
            "timeuuid",
            UUID.fromString("ffffffff-0000-1000-8000-000000000000"),
            UUID.fromString("00000000-0001-1000-8000-000000000000")));
  }

  List<Integer> rows() {
    return p.query().stream().map(row -> row.getInt("c")).toList();
  }

  TypedRow row(int c) {
    return p.get(c).orElseThrow();
  }

  @CanIgnoreReturnValue
  static String refused(Reason reason, Mutation mutation) {
    RingstoreException failure = assertThrows(RingstoreException.class, mutation::execute);
    assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
    assertThat(failure.outcome()).isEqualTo(Outcome.NOT_APPLIED);
    return failure.getMessage();
  }
}
