package io.ringstore.client;

import static io.ringstore.client.ScriptedCluster.await;
import static io.ringstore.client.ScriptedCluster.failureOf;
import static io.ringstore.client.ScriptedCluster.get;
import static io.ringstore.client.ScriptedCluster.put;
import static io.ringstore.client.ScriptedCluster.refuse;
import static io.ringstore.client.ScriptedCluster.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FailoverTest {
  @RegisterExtension final ScriptedCluster cluster = new ScriptedCluster();

  @Test
  void aWriteWhoseReplyIsLostIsRepeatedWithItsStamp() throws Exception {
    cluster.start("east", "east");
    RingstoreClient client = cluster.connectedClient();
    crashTheFirstNodeToBeCalled(Result.newBuilder().setMutate(MutateResponse.getDefaultInstance()));

    client.mutate(put("a"));

    List<MutateRequest> writes = cluster.writes();
    assertThat(writes.get(0).getRetry()).isFalse();
    assertThat(writes.get(1)).isEqualTo(writes.get(0).toBuilder().setRetry(true).build());
  }

  /** The first node may have stored the write, whatever the others say afterwards. */
  @Test
  void aLostReplyFollowedByRefusalsHasAnUnknownOutcome() throws Exception {
    cluster.start("east", "east", "east");
    RingstoreClient client = cluster.connectedClient();
    crashTheFirstNodeToBeCalled(refuse(Reason.NOT_ENOUGH_REPLICAS));

    RingstoreException failure = failureOf(() -> client.mutate(put("a")));

    assertThat(failure.reason()).isEqualTo(Reason.NOT_ENOUGH_REPLICAS);
    assertThat(failure.outcome()).isEqualTo(Outcome.OUTCOME_UNKNOWN);
    assertThat(failure.stampMicros()).isEqualTo(cluster.writes().get(0).getStampMicros());
  }

  @Test
  void refusalsAloneAreNotAppliedAndComeWithTheNodesMessage() throws Exception {
    cluster.start("east", "east", "east");
    RingstoreClient client = cluster.connectedClient();
    cluster.script(call -> refuse(Reason.NOT_ENOUGH_REPLICAS));

    RingstoreException failure = failureOf(() -> client.mutate(put("a")));

    assertThat(failure).hasMessage("scripted NOT_ENOUGH_REPLICAS");
    assertThat(failure.outcome()).isEqualTo(Outcome.NOT_APPLIED);
    assertThat(cluster.writes()).hasSize(3);
  }

  @Test
  void withNoNodeAWriteIsNotAppliedAndTheAddressIsNamed() throws Exception {
    cluster.start("east");
    cluster.node(0).stop();
    RingstoreClient client = cluster.client(settings -> settings);

    RingstoreException failure = failureOf(() -> client.mutate(put("a")));

    assertThat(failure.reason()).isEqualTo(Reason.NODE_UNAVAILABLE);
    assertThat(failure.outcome()).isEqualTo(Outcome.NOT_APPLIED);
    assertThat(failure).hasMessageContaining(cluster.node(0).address());
  }

  @Test
  void aNodeThatReturnsIsUsedAgain() throws Exception {
    cluster.start("east", "east");
    RingstoreClient client = cluster.connectedClient();
    cluster.node(0).stop();
    client.mutate(put("a"));

    cluster.node(0).start();

    cluster.awaitUseOf(client, List.of(cluster.node(0)));
  }

  @Test
  void aFrozenNodeCausesNoErrorAndIsThenAvoided() throws Exception {
    cluster.start("east", "east");
    RingstoreClient client = cluster.connectedClient();
    ScriptedNode frozen = cluster.node(0);
    frozen.frozen = true;

    await(
        () -> client.mutate(put("key" + cluster.calls.size())) != null && !frozen.calls.isEmpty());

    MutateRequest stuck = frozen.calls.get(0).getMutate();
    assertThat(cluster.writes()).contains(stuck.toBuilder().setRetry(true).build());
    for (int i = 0; i < 50; i++) {
      client.get(get("key" + i));
    }
    assertThat(frozen.calls).hasSize(1);
  }

  @Test
  void anUnansweredCallEndsAtItsDeadline() throws Exception {
    cluster.start("east");
    RingstoreClient client = cluster.client(settings -> settings.timeout(Duration.ofMillis(400)));
    cluster.awaitUseOf(client, cluster.nodes);
    cluster.script(call -> null);

    CompletableFuture<Throwable> read = client.getAsync(get("a")).handle((row, error) -> error);
    RingstoreException write = failureOf(() -> client.mutate(put("a")));

    assertThat(write.reason()).isEqualTo(Reason.TIMEOUT);
    if (!cluster.writes().isEmpty()) {
      assertThat(write.outcome()).isEqualTo(Outcome.OUTCOME_UNKNOWN);
    }
    assertThat(((RingstoreException) read.join()).outcome()).isEqualTo(Outcome.NOT_APPLIED);
  }

  @Test
  void anOverloadedClusterIsAskedAgain() throws Exception {
    cluster.start("east");
    cluster.script(call -> cluster.calls.size() < 3 ? refuse(Reason.OVERLOADED) : succeed(call));

    cluster.client(settings -> settings).mutate(put("a"));

    assertThat(cluster.writes()).hasSize(3).containsOnly(cluster.writes().get(0));
  }

  private void crashTheFirstNodeToBeCalled(Result.Builder otherwise) {
    Result later = otherwise.build();
    for (ScriptedNode node : cluster.nodes) {
      node.script =
          call -> {
            if (cluster.calls.size() > 1) {
              return later.toBuilder();
            }
            node.crash();
            return null;
          };
    }
  }
}
