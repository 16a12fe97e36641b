package io.ringstore.server;

import static io.ringstore.server.Requests.keyspace;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static io.ringstore.server.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.v1.Consistency;
import java.net.ConnectException;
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
    TestNode node = cluster.add();
    cluster.init(node);
    node.schema().createKeyspace(keyspace("ks", 1));
    node.schema().createTable(simpleTable("ks.t"));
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
}
