package io.ringstore.server;

import static io.ringstore.server.Requests.keyspace;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static io.ringstore.server.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.Status;
import io.ringstore.v1.Call;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.PipelineResponse;
import io.ringstore.v1.Result;
import io.ringstore.v1.SchemaServiceGrpc;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class DrainTest {
  @AutoClose private final TestCluster cluster = new TestCluster();

  /**
   * A caller with only generated stubs does not retry, but can go elsewhere if it cannot connect.
   */
  @Test
  void aStoppingNodeBreaksOffNoCall() {
    TestNode node = founded();
    AtomicInteger done = new AtomicInteger();
    List<CompletableFuture<?>> callers = new ArrayList<>();
    for (int i = 0; i < 16; i++) {
      callers.add(
          CompletableFuture.runAsync(
              () -> {
                while (true) {
                  node.data().mutate(put("ks.t", done.incrementAndGet(), "v", Consistency.ONE));
                }
              },
              task -> new Thread(task).start()));
    }
    await("some writes", () -> done.get() > 200);

    node.drain();

    assertThat(callers)
        .allSatisfy(
            caller ->
                assertThatThrownBy(caller::join).hasRootCauseInstanceOf(ConnectException.class));
  }

  @Test
  void anAdminsCallIsAnswered() {
    TestNode node = founded();
    var create =
        new SlowCall<>(
            node.channel(), SchemaServiceGrpc.getCreateTableMethod(), simpleTable("ks.late"));
    node.awaitResults("ks.t");

    CompletableFuture<?> stopped = beginToStop(node);

    assertThat(create.finish().getCode()).isEqualTo(Status.Code.OK);
    stopped.join();
  }

  @Test
  void resultsThatAreNotReadYetAreKept() {
    TestNode node = founded();
    node.data().mutate(put("ks.t", 1, "x".repeat(1 << 20), Consistency.ONE));
    var reads =
        SlowCall.pipeline(
            node.channel(), 20, Call.newBuilder().setGet(Requests.get("ks.t", 1, Consistency.ONE)));
    node.awaitResults("ks.t");

    CompletableFuture<?> stopped = beginToStop(node);
    reads.call.request(Integer.MAX_VALUE);

    reads.ended.join();
    assertThat(reads.responses)
        .flatMap(PipelineResponse::getResultsList)
        .filteredOn(Result::hasGet)
        .hasSize(20);
    stopped.join();
  }

  private TestNode founded() {
    TestNode node = cluster.add();
    cluster.init(node);
    node.schema().createKeyspace(keyspace("ks", 1));
    node.schema().createTable(simpleTable("ks.t"));
    return node;
  }

  /** Returns when a node with nothing to do would have stopped. */
  private static CompletableFuture<?> beginToStop(TestNode node) {
    CompletableFuture<?> stopped =
        CompletableFuture.runAsync(node::drain, task -> new Thread(task).start());
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
    return stopped;
  }
}
