package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.checker.PartitionHistory;
import io.ringstore.v1.Result;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A and C each propose an insert, with only B's promise besides their own, and B restarts. */
class BrokenPromisesTest extends WithOrderedTable {
  @Test
  void aPromiseOutlastsACrash() {
    race(b -> {});

    clients.check();
  }

  @Test
  void theCheckerCatchesAnUnsyncedPromise() {
    var synced = cluster.node(2).engine.contents();
    race(b -> b.engine.restore(synced));

    assertThatThrownBy(clients::check)
        .isInstanceOf(PartitionHistory.Violation.class)
        .hasMessageContaining("-> applied, expected guard 0 failed");
  }

  @Test
  void aReplicaThatLostItsPromiseToDamageDoesNotBreakIt() {
    use(3, 3, SimCluster.HEALING);

    race(SimNode::loseRows);

    clients.check();
    cluster.await("B to be rebuilt", 60, () -> cluster.isSettled(clients.schema()));
    cluster.stop(1);
    clients.ask(2, 0, insert(2));
    clients.check();
  }

  private void race(Consumer<SimNode> whileDown) {
    Network network = cluster.network;
    network.drop =
        message -> isOfARound(message.request()) && message.from() != 2 && message.to() != 2;
    network.hold = message -> message.request().hasAccept() && message.to() == 2;
    CompletableFuture<Result> low = propose(1);
    CompletableFuture<Result> high = propose(3);

    cluster.restartUnnoticed(2, whileDown);
    network.release();

    cluster.await(low);
    cluster.await(high);
    network.heal();
    clients.ask(1, 0, READ);
  }

  private CompletableFuture<Result> propose(int coordinator) {
    int held = cluster.network.heldCount();
    CompletableFuture<Result> result = clients.send(coordinator, 0, insert(coordinator));
    assertThat(
            cluster.timeline.runUntil(() -> cluster.network.heldCount() > held, Timeline.SECONDS))
        .isTrue();
    return result;
  }
}
