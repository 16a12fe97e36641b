package io.ringstore.client;

import static io.ringstore.client.ScriptedCluster.TABLE;
import static io.ringstore.client.ScriptedCluster.await;
import static io.ringstore.client.ScriptedCluster.failureOf;
import static io.ringstore.client.ScriptedCluster.get;
import static io.ringstore.client.ScriptedCluster.put;
import static io.ringstore.client.ScriptedCluster.refuse;
import static io.ringstore.client.ScriptedCluster.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.v1.BatchMutateRequest;
import io.ringstore.v1.GetResponse;
import io.ringstore.v1.GetTableRequest;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LimitsTest {
  @RegisterExtension final ScriptedCluster cluster = new ScriptedCluster();

  @BeforeEach
  void start() throws Exception {
    cluster.start("east");
  }

  @Test
  void refusesAtOncePastTheCountAndRecoversWhenARequestIsCancelled() {
    cluster.script(call -> call.hasGet() ? null : succeed(call));
    RingstoreClient client = cluster.client(settings -> settings.maxInFlight(1));
    CompletableFuture<GetResponse> held = client.getAsync(get("a"));

    assertThat(client.mutateAsync(put("b"))).isCompletedExceptionally();
    RingstoreException failure = failureOf(() -> client.mutate(put("b")));
    assertThat(failure.reason()).isEqualTo(Reason.OVERLOADED);
    assertThat(failure.outcome()).isEqualTo(Outcome.NOT_APPLIED);

    held.cancel(false);
    await(() -> client.mutateAsync(put("b")).handle((done, error) -> error == null).join());
  }

  @Test
  void refusesPastTheBytesButLetsALargeRequestInAlone() {
    cluster.script(call -> null);
    RingstoreClient client = cluster.client(settings -> settings.maxInFlightBytes(100));

    assertThat(client.mutateAsync(put("x".repeat(500)))).isNotDone();
    assertThat(failureOf(() -> client.get(get("a"))).reason()).isEqualTo(Reason.OVERLOADED);
  }

  @Test
  void refusesARequestOfTooManyValuesBeforeItCanBreakAStream() {
    RingstoreClient client = cluster.client(settings -> settings);
    MutateRequest huge =
        put("a").toBuilder()
            .addAllPartitionKey(Collections.nCopies(1_500_000, Values.of(1)))
            .build();

    assertThat(failureOf(() -> client.mutate(huge)).reason()).isEqualTo(Reason.LIMIT_EXCEEDED);
    assertThat(cluster.calls).isEmpty();
  }

  @Test
  void blockingInACallbackFailsAndWritesNothing() {
    cluster.script(call -> call.hasGet() ? null : succeed(call));
    RingstoreClient client = cluster.client(settings -> settings);
    CompletableFuture<GetResponse> held = client.getAsync(get("a"));
    List<CompletableFuture<?>> callbacks =
        List.of(
            held.handle((row, error) -> client.mutate(put("a"))),
            held.handle(
                (row, error) -> client.schema().getTable(GetTableRequest.getDefaultInstance())),
            held.handle((row, error) -> client.getAsync(get("b")).thenApply(r -> r).join()));

    client.close();

    for (CompletableFuture<?> callback : callbacks) {
      assertThatThrownBy(callback::join).hasMessageContaining("event loop");
    }
    assertThat(cluster.writes()).isEmpty();
  }

  @Test
  void closingFailsWhatIsInFlightAndWhatComesLater() {
    cluster.script(call -> null);
    RingstoreClient client = cluster.client(settings -> settings);
    CompletableFuture<Throwable> sent = client.mutateAsync(put("a")).handle((done, error) -> error);
    await(() -> !cluster.calls.isEmpty());

    client.close();

    assertThat(((RingstoreException) sent.join()).outcome()).isEqualTo(Outcome.OUTCOME_UNKNOWN);
    RingstoreException later = failureOf(() -> client.mutate(put("b")));
    assertThat(later).hasMessage("the client is closed");
    assertThat(later.outcome()).isEqualTo(Outcome.NOT_APPLIED);
  }

  @Test
  void eachEntryOfABatchSucceedsOrFailsAlone() {
    cluster.script(
        call ->
            call.getMutate().getTable().equals(TABLE)
                ? succeed(call)
                : refuse(Reason.UNKNOWN_TABLE));
    BatchMutateRequest batch =
        BatchMutateRequest.newBuilder()
            .addRequests(put("a"))
            .addRequests(put("b").toBuilder().setTable("no.such"))
            .addRequests(put("c"))
            .build();

    List<Result> results = cluster.client(settings -> settings).batchMutate(batch).getResultsList();

    assertThat(results).extracting(Result::getId).containsExactly(0L, 1L, 2L);
    assertThat(results.get(1).getFailure().getReason()).isEqualTo(Reason.UNKNOWN_TABLE);
    assertThat(results.get(0).getMutate().getStampMicros())
        .isPositive()
        .isLessThan(results.get(2).getMutate().getStampMicros());
  }
}
