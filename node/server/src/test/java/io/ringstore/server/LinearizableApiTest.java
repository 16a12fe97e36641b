package io.ringstore.server;

import static io.ringstore.server.Requests.assertNotApplied;
import static io.ringstore.server.Requests.simpleTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.grpc.Status;
import io.ringstore.client.Mutation;
import io.ringstore.client.Partition;
import io.ringstore.client.RingstoreException;
import io.ringstore.client.TableHandle;
import io.ringstore.client.TypedRow;
import io.ringstore.client.WriteResult;
import io.ringstore.model.failure.Limits;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Adds, request ids, refusals and reads of a linearizable table. */
class LinearizableApiTest extends WithLinearizableTable {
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
