package io.ringstore.server;

import static io.ringstore.server.Requests.assertNotApplied;
import static io.ringstore.server.Requests.message;
import static io.ringstore.server.Requests.simpleTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.Status;
import io.ringstore.client.ConditionNotMetException;
import io.ringstore.client.Mutation;
import io.ringstore.client.Partition;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.RingstoreException;
import io.ringstore.client.Slice;
import io.ringstore.client.TableHandle;
import io.ringstore.client.TypedRow;
import io.ringstore.client.WriteResult;
import io.ringstore.model.failure.Limits;
import io.ringstore.v1.Column;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Conditions, adds and request ids, through the Java client's fluent layer and real nodes. */
@Timeout(120)
@ExtendWith(SharedCluster.class)
class LinearizableApiTest {
  private static TestCluster cluster;
  private static RingstoreClient client;
  private static TableHandle table;

  /** Each test has a partition of its own. */
  private String key;

  private Partition p;

  @BeforeAll
  static void connect(TestCluster shared) {
    cluster = shared;
    client = RingstoreClient.builder().contactPoints(cluster.node(0).address()).build();
    table = create("ks.decided");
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
  private static TableHandle create(String name) {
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

  /** Whether a condition holds for row 1. It guards a write to another row. */
  private boolean holds(UnaryOperator<Mutation> condition) {
    return condition.apply(p.put(99).check(1)).tryExecute().applied();
  }

  /** The signs of the comparisons with {@code value} that hold for a cell of row 1. */
  private List<String> signs(String column, Object value) {
    Map<String, CompletableFuture<WriteResult>> tests =
        ImmutableMap.of(
            "=", p.put(99).check(1).ifEqual(column, value).tryExecuteAsync(),
            "!=", p.put(99).check(1).ifNotEqual(column, value).tryExecuteAsync(),
            "<", p.put(99).check(1).ifBelow(column, value).tryExecuteAsync(),
            "<=", p.put(99).check(1).ifAtMost(column, value).tryExecuteAsync(),
            ">", p.put(99).check(1).ifAbove(column, value).tryExecuteAsync(),
            ">=", p.put(99).check(1).ifAtLeast(column, value).tryExecuteAsync());
    return tests.keySet().stream().filter(sign -> tests.get(sign).join().applied()).toList();
  }

  private List<Integer> rows() {
    return p.query().stream().map(row -> row.getInt("c")).toList();
  }

  private TypedRow row(int c) {
    return p.get(c).orElseThrow();
  }

  @CanIgnoreReturnValue
  private static String refused(Reason reason, Mutation mutation) {
    RingstoreException failure = assertThrows(RingstoreException.class, mutation::execute);
    assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
    assertThat(failure.outcome()).isEqualTo(Outcome.NOT_APPLIED);
    return failure.getMessage();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("ordered")
  void everyOperatorComparesByTheTypesOrder(String column, Object low, Object high) {
    p.put(1).set(column, low).execute();
    assertThat(signs(column, low)).containsExactly("=", "<=", ">=");
    assertThat(signs(column, high)).containsExactly("!=", "<", "<=");
    p.put(1).set(column, high).execute();
    assertThat(signs(column, low)).containsExactly("!=", ">", ">=");
  }

  @Test
  void aDecimalsScaleDoesNotCount() {
    p.put(1).set("decimal", new BigDecimal("1.0")).execute();
    assertThat(signs("decimal", new BigDecimal("1.00"))).containsExactly("=", "<=", ">=");
  }

  @Test
  void nullEqualsOnlyNullAndHasNoOrder() {
    assertThat(signs("int", 0)).as("no row").containsExactly("!=");
    assertThat(holds(m -> m.ifEqual("int", null))).isTrue();

    p.put(1).set("text", "").execute();
    assertThat(signs("int", 0)).as("no cell").containsExactly("!=");
    assertThat(holds(m -> m.ifEqual("int", null))).isTrue();
    assertThat(holds(m -> m.ifNotEqual("int", null))).isFalse();
    assertThat(holds(m -> m.ifEqual("text", null))).as("empty text").isFalse();
    assertThat(holds(m -> m.ifNotEqual("text", null))).isTrue();
  }

  @Test
  void setsAndMapsAreEqualOrNotAsWholes() {
    assertThat(holds(m -> m.ifEqual("set", Set.of()).ifEqual("map", null))).isTrue();
    p.put(1).set("set", Set.of(-1, 2, 3)).set("map", Map.of("a", 1)).execute();
    p.put(1).remove("set", List.of(3)).add("map", Map.of("b", 2)).execute();

    assertThat(holds(m -> m.ifEqual("set", ImmutableMap.of(2, 0, -1, 0).keySet()))).isTrue();
    assertThat(holds(m -> m.ifEqual("set", Set.of(2)))).isFalse();
    assertThat(holds(m -> m.ifNotEqual("set", Set.of(-1, 2, 3)))).isTrue();
    assertThat(holds(m -> m.ifEqual("map", ImmutableMap.of("b", 2, "a", 1)))).isTrue();
    assertThat(holds(m -> m.ifEqual("map", Map.of("a", 1, "b", 3)))).isFalse();
    assertThat(holds(m -> m.ifEqual("map", null))).isFalse();
  }

  @Test
  void aRowExistsFromItsPutUntilAnyKindOfDelete() {
    for (Mutation delete : List.of(p.delete(1), p.deleteSlice(Slice.all().below(2)), p.delete())) {
      p.put(1).ifNotExists().execute();
      assertThat(holds(Mutation::ifExists)).isTrue();
      assertThat(holds(Mutation::ifNotExists)).isFalse();
      delete.execute();
      assertThat(holds(Mutation::ifExists)).isFalse();
    }
  }

  @Test
  void conditionsOnSeveralRowsGuardEveryOperationAndShowTheRows() {
    p.put(1).set("int", 10).put(2).set("int", 20).put(4).execute();
    Mutation move =
        p.increment(2).by("int", -25).ifExists().check(3).ifNotExists().check(1).ifEqual("int", 11);
    move.increment(1).by("int", 25).delete(4);

    WriteResult unmet = assertThrows(ConditionNotMetException.class, move::execute).result();

    assertThat(unmet.unmetCondition()).isEqualTo(2);
    assertThat(unmet.currentRows()).map(row -> row.getInt("int")).containsExactly(10, 20);
    assertThat(unmet.currentRows().get(0).getString("k")).isEqualTo(key);
    assertThatThrownBy(unmet::sums).isInstanceOf(ConditionNotMetException.class);
    assertThatThrownBy(move.executeAsync()::join)
        .hasCauseInstanceOf(ConditionNotMetException.class);
    assertThat(rows()).containsExactly(1, 2, 4);

    p.put(1).set("int", 11).execute();
    WriteResult applied = move.execute();

    assertThat(applied.sums(0).getInt("int")).isEqualTo(-5);
    assertThat(applied.sums(1).getInt("int")).isEqualTo(36);
    assertThat(p.query().stream()).map(row -> row.getInt("int")).containsExactly(36, -5);
  }

  @Test
  void anAddSeesTheOperationsBeforeIt() {
    p.put(1).set("int", 100).execute();
    WriteResult result =
        p.increment(1)
            .by("int", 1)
            .put(1)
            .set("int", 5)
            .increment(1)
            .by("int", 1)
            .delete()
            .increment(1)
            .by("int", 2)
            .execute();

    assertThat(IntStream.range(0, 3).map(i -> result.sums(i).getInt("int")))
        .containsExactly(101, 6, 2);
    assertThat(row(1).getInt("int")).isEqualTo(2);
  }

  @Test
  void aLeaseExpiresAndItsFencingTokenDoesNot() {
    Mutation first = p.put(1).set("text", "ann").ttl(Duration.ofHours(1)).ifEqual("text", null);
    Mutation second = p.put(1).set("text", "bob").ifEqual("text", null);
    assertThat(first.increment(1).by("bigint", 1).execute().sums().getLong("bigint")).isEqualTo(1);

    TypedRow held = second.increment(1).by("bigint", 1).tryExecute().currentRows().get(0);
    assertThat(held.getString("text")).isEqualTo("ann");
    assertThat(held.ttl("text")).isPresent();
    assertThat(held.ttl("bigint")).isEmpty();

    Duration brief = Duration.ofSeconds(1);
    p.increment(2).by("int", 7).ttl(brief).execute();
    p.put(1).set("text", "ann").ttl(brief).ifEqual("text", "ann").execute();
    TestCluster.await("the lease to expire", () -> second.tryExecute().applied());

    assertThat(row(1).getLong("bigint")).isEqualTo(2);
    assertThat(p.increment(2).by("int", 1).ifNotExists().execute().sums().getInt("int")).isOne();
  }

  @Test
  void sumsAreExactAndOneThatOverflowsFailsItsWholeMutation() {
    BigDecimal nines = new BigDecimal("9".repeat(Limits.DECIMAL_CHARS));
    p.increment(1).by("int", Integer.MAX_VALUE).by("bigint", Long.MIN_VALUE).execute();
    p.increment(1).by("decimal", nines).execute();
    p.increment(2).by("decimal", new BigDecimal("0.10")).execute();

    assertThat(refused(Reason.OVERFLOW, p.put(3).increment(1).by("int", 1))).contains("int");
    refused(Reason.OVERFLOW, p.put(3).increment(1).by("int", -1).by("bigint", -1));
    refused(Reason.OVERFLOW, p.put(3).increment(1).by("decimal", BigDecimal.ONE));
    refused(Reason.OVERFLOW, p.increment(2).by("decimal", new BigDecimal("1E+999999999")));

    assertThat(rows()).containsExactly(1, 2);
    assertThat(row(1).getInt("int")).isEqualTo(Integer.MAX_VALUE);
    assertThat(row(1).getLong("bigint")).isEqualTo(Long.MIN_VALUE);
    assertThat(row(1).getDecimal("decimal")).isEqualTo(nines);
    WriteResult sum = p.increment(2).by("decimal", new BigDecimal("0.2")).execute();
    assertThat(sum.sums().getDecimal("decimal")).isEqualTo(new BigDecimal("0.30"));
  }

  @Test
  void addsInFlightTogetherEachGetTheirOwnSum() {
    List<CompletableFuture<WriteResult>> adds =
        IntStream.range(0, 200)
            .mapToObj(i -> p.increment(1).by("bigint", 1).executeAsync())
            .toList();

    assertThat(adds.stream().map(add -> add.join().sums().getLong("bigint")).sorted())
        .containsExactlyElementsOf(LongStream.rangeClosed(1, 200).boxed().toList());
  }

  @Test
  void anIdAppliesOnceThroughAnyNodeAndSurvivesThePartitionsDeletion() {
    MutateRequest add = p.increment(1).by("int", 5).by("bigint", 6).requestId("once").toRequest();
    MutateResponse first = cluster.node(0).data().mutate(add);
    assertThat(first.getApplied()).isTrue();

    assertThat(cluster.node(1).data().mutate(add).getSumsList()).isEqualTo(first.getSumsList());
    assertThat(row(1).getInt("int")).isEqualTo(5);

    p.delete().execute();
    assertThat(cluster.node(2).data().mutate(add).getSumsList()).isEqualTo(first.getSumsList());
    Mutation reordered = p.increment(1).by("bigint", 6).by("int", 5).requestId("once");
    assertThat(reordered.execute().sums().getInt("int")).isEqualTo(5);
    assertThat(rows()).isEmpty();

    refused(Reason.REQUEST_ID_REUSED, p.increment(1).by("int", 6).requestId("once"));
    refused(Reason.REQUEST_ID_REUSED, reordered.ifNotExists());
    table.partition(key + " elsewhere").put(1).requestId("once").execute();
  }

  @Test
  void aRepeatIsToldTheFirstAnswerThoughItWouldNowApply() {
    p.put(1).set("int", Integer.MAX_VALUE).execute();
    Mutation unmet = p.put(2).check(1).ifEqual("int", 0).requestId("unmet");
    Mutation overflow = p.increment(1).by("int", 1).requestId("overflow");
    assertThat(unmet.tryExecute().applied()).isFalse();
    refused(Reason.OVERFLOW, overflow);

    p.put(1).set("int", 0).execute();

    assertThat(unmet.tryExecute().currentRows().get(0).getInt("int")).isEqualTo(Integer.MAX_VALUE);
    refused(Reason.OVERFLOW, overflow);
    assertThat(rows()).containsExactly(1);
    assertThat(row(1).getInt("int")).isZero();
  }

  @Test
  void aRetryWithNoIdIsRefusedAsUnknown() {
    long stamp = p.increment(1).by("int", 1).execute().stampMicros();
    MutateRequest retry =
        p.increment(1).by("int", 1).toRequest().toBuilder()
            .setStampMicros(stamp)
            .setRetry(true)
            .build();

    RingstoreException failure = assertThrows(RingstoreException.class, () -> client.mutate(retry));

    assertThat(failure.outcome()).isEqualTo(Outcome.OUTCOME_UNKNOWN);
    assertThat(row(1).getInt("int")).isOne();
  }

  @Test
  void malformedWritesAreRefusedAndChangeNothing() {
    refused(Reason.UNKNOWN_COLUMN, p.put(1).ifEqual("nope", 1));
    refused(Reason.INVALID_VALUE, p.put(1).ifEqual("int", "one"));
    refused(Reason.INVALID_KEY, p.put(1).check().ifExists());
    refused(Reason.INVALID_REQUEST, p.put(1).ifEqual("c", 1));
    refused(Reason.INVALID_REQUEST, p.put(1).ifBelow("set", Set.of(1)));
    refused(Reason.INVALID_REQUEST, p.put(1).ifBelow("int", null));
    refused(Reason.INVALID_REQUEST, p.increment(1));
    refused(Reason.INVALID_REQUEST, p.increment(1).by("double", 1));
    refused(Reason.INVALID_REQUEST, p.increment(1).by("c", 1));
    refused(Reason.INVALID_VALUE, p.increment(1).by("int", BigDecimal.TEN));
    refused(Reason.INVALID_REQUEST, p.put(1).timestamp(Instant.ofEpochSecond(1)));
    refused(Reason.LIMIT_EXCEEDED, p.put(1).requestId("é".repeat(129)));
    Mutation guarded = p.put(1);
    IntStream.rangeClosed(0, 1_000).forEach(c -> guarded.check(c).ifNotExists());
    refused(Reason.LIMIT_EXCEEDED, guarded);
    for (Consistency level : List.of(Consistency.ALL, Consistency.EACH_QUORUM)) {
      Partition strict = table.withConsistency(level).partition(key);
      refused(Reason.INVALID_REQUEST, strict.put(1));
      assertThatThrownBy(() -> strict.get(1)).hasMessageContaining(level.name());
    }
    assertThat(rows()).isEmpty();
  }

  @Test
  void anOrdinaryTableRefusesConditionsAndAddsAndSaysWhatToDo() {
    client.schema().createTable(simpleTable("ks.undecided"));
    Partition ordinary = client.table("ks.undecided").partition(1);

    for (Mutation write : List.of(ordinary.put().ifNotExists(), ordinary.increment().by("v", 1))) {
      assertThat(
              assertNotApplied(
                  Status.Code.FAILED_PRECONDITION,
                  Reason.NOT_LINEARIZABLE,
                  () -> cluster.node(1).data().mutate(write.toRequest())))
          .contains("ks.undecided", "linearizable")
          .containsIgnoringCase("create");
    }
    assertThat(ordinary.get()).isEmpty();
    assertThat(cluster.node(1).data().mutate(ordinary.put().toRequest()).getApplied()).isTrue();
  }

  @Test
  void readsShowRowsAndNoBookkeeping() {
    TableHandle fresh = create("ks.decided_scan");
    for (int i = 0; i < 10; i++) {
      fresh.partition("kept" + i).put(1).put(2).execute();
      fresh.partition("deleted" + i).put(1).execute();
      fresh.partition("deleted" + i).delete().execute();
      assertThat(fresh.partition("unmet" + i).put(1).ifExists().tryExecute().applied()).isFalse();
      assertThat(fresh.partition("read" + i).get(1)).isEmpty();
    }

    assertThat(fresh.scan()).hasSize(20).allMatch(row -> row.getString("k").startsWith("kept"));
    Partition kept = fresh.partition("kept0");
    assertThat(kept.query().pageSize(1)).map(row -> row.getInt("c")).containsExactly(1, 2);
    assertThat(kept.query().reverse()).map(row -> row.getInt("c")).containsExactly(2, 1);
    assertThat(fresh.partition("unmet0").query()).isEmpty();
    Partition stale = fresh.withConsistency(Consistency.ONE).partition("kept0");
    TestCluster.await("a stale read to catch up", () -> stale.query().stream().count() == 2);
    assertThat(cluster.node(0).status()).anyMatch(node -> node.getLoad().getNotes() > 0);
  }
}
