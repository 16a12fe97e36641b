package io.ringstore.client;

import static io.ringstore.client.ScriptedCluster.TABLE;
import static io.ringstore.client.ScriptedCluster.await;
import static io.ringstore.client.ScriptedCluster.failureOf;
import static io.ringstore.client.ScriptedCluster.get;
import static io.ringstore.client.ScriptedCluster.put;
import static io.ringstore.client.ScriptedCluster.refuse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.model.failure.Failures;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Request ids and routing. The fluent calls are tested against real nodes, in the server. */
class LinearizableTest {
  private static final Result LOST =
      Result.newBuilder().setFailure(Failures.unknown(Reason.NOT_ENOUGH_REPLICAS, "lost")).build();

  @RegisterExtension final ScriptedCluster cluster = new ScriptedCluster();

  private void makeLinearizable(String homeDc) {
    Cluster.Builder next = cluster.metadata.toBuilder();
    next.getTablesBuilder(0).setLinearizable(true).setHomeDc(homeDc);
    cluster.metadata = next.build();
  }

  /** A client that has the metadata, for which a local level waits. */
  private RingstoreClient informedClient() {
    RingstoreClient client = cluster.client(settings -> settings);
    client.get(get("a", Consistency.LOCAL_ONE));
    cluster.forgetCalls();
    return client;
  }

  private List<String> ids() {
    return cluster.writes().stream().map(MutateRequest::getRequestId).toList();
  }

  @Test
  void onlyAPlainWriteToATableKnownToBeOrdinaryGoesWithoutAnId() throws Exception {
    cluster.start("east");
    RingstoreClient client = informedClient();
    Partition partition = client.table(TABLE).partition("a");

    partition.put().execute();
    partition.put().ifExists().execute();
    partition.increment().by("n", 1).execute();
    client.table("shop.just_created").partition("a").put().execute();

    assertThat(ids()).map(String::isEmpty).containsExactly(true, false, false, false);
  }

  @Test
  void eachWriteOfEachClientHasItsOwnIdUnlessTheCallerNamesItOrRetriesIt() throws Exception {
    cluster.start("east");
    makeLinearizable("");
    List<RingstoreClient> clients = List.of(informedClient(), informedClient());
    for (RingstoreClient client : clients) {
      client.mutate(put("a"));
      client.mutate(put("a"));
    }
    assertThat(ids()).hasSize(4).doesNotHaveDuplicates().doesNotContain("");

    cluster.forgetCalls();
    RingstoreClient client = clients.get(0);
    client.mutate(put("a").toBuilder().setRequestId("mine").build());
    client.mutate(put("a").toBuilder().setStampMicros(7).setRetry(true).build());
    assertThat(ids()).containsExactly("mine", "");
  }

  @Test
  void retriesKeepTheIdAndAnUnknownOutcomeNamesIt() throws Exception {
    cluster.start("east");
    makeLinearizable("");
    RingstoreClient client = informedClient();
    cluster.script(call -> LOST.toBuilder());

    RingstoreException failure = failureOf(() -> client.mutate(put("a")));

    assertThat(failure.outcome()).isEqualTo(Outcome.OUTCOME_UNKNOWN);
    assertThat(failure.requestId()).isNotEmpty();
    assertThat(ids()).hasSize(3).containsOnly(failure.requestId());
  }

  @Test
  void anInterruptedCallerLearnsTheIdAndTheStamp() throws Exception {
    cluster.start("east");
    makeLinearizable("");
    RingstoreClient client = informedClient();
    Thread caller = Thread.currentThread();
    cluster.script(
        call -> {
          caller.interrupt();
          return null;
        });

    RingstoreException failure = failureOf(() -> client.mutate(put("a")));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(ids()).containsExactly(failure.requestId());
    assertThat(failure.stampMicros()).isEqualTo(cluster.writes().get(0).getStampMicros());
  }

  @Test
  void anOverflowSettlesAnEarlierAttemptToo() throws Exception {
    cluster.start("east");
    makeLinearizable("");
    RingstoreClient client = informedClient();
    cluster.script(
        call -> call.getMutate().getRetry() ? refuse(Reason.OVERFLOW) : LOST.toBuilder());

    RingstoreException failure = failureOf(() -> client.mutate(put("a")));

    assertThat(failure.reason()).isEqualTo(Reason.OVERFLOW);
    assertThat(failure.outcome()).isEqualTo(Outcome.NOT_APPLIED);
  }

  @Test
  void aPartitionSticksToItsFirstLiveReplicaInTheHomeDataCentre() throws Exception {
    cluster.start("west", "east", "east");
    makeLinearizable("east");
    Metadata metadata = Metadata.of(cluster.metadata);
    TableSchema table = metadata.table(TABLE);
    List<ScriptedNode> home =
        Arrays.stream(metadata.replicas(table, table.token(List.of(Values.of("a")))))
            .filter(number -> metadata.member(number).getDc().equals("east"))
            .mapToObj(number -> cluster.node(number - 1))
            .toList();
    RingstoreClient client = informedClient();

    for (ScriptedNode coordinator : home) {
      // Until its link is up, the client has to take another node.
      await(
          () -> {
            cluster.forgetCalls();
            client.get(get("a"));
            return !coordinator.calls.isEmpty();
          });
      cluster.forgetCalls();
      IntStream.range(0, 40)
          .mapToObj(i -> i % 2 == 0 ? client.mutateAsync(put("a")) : client.getAsync(get("a")))
          .toList()
          .forEach(CompletableFuture::join);
      assertThat(coordinator.calls).hasSize(40);

      client.get(get("a", Consistency.ONE));
      assertThat(cluster.node(0).calls).as("a stale read, which stays near").hasSize(1);
      coordinator.stop();
    }
  }

  @Test
  void aConditionOrAnAmountWithNothingToBelongToIsRefusedAtOnce() throws Exception {
    cluster.start("east");
    Partition partition = cluster.client(settings -> settings).table(TABLE).partition("a");

    assertThatThrownBy(() -> partition.mutation().ifExists()).hasMessageContaining("check(...)");
    assertThatThrownBy(() -> partition.put(1).deleteSlice(Slice.all()).ifEqual("n", 1))
        .hasMessageContaining("check(...)");
    assertThatThrownBy(() -> partition.put().by("n", 1)).hasMessageContaining("increment(...)");
    assertThatThrownBy(() -> partition.increment().by("n", 1).by("n", 2))
        .hasMessageContaining("twice");
  }
}
