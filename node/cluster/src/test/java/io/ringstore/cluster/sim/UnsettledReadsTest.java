package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Ints;
import io.ringstore.checker.Action;
import io.ringstore.checker.Change;
import io.ringstore.checker.PartitionHistory;
import io.ringstore.peer.v1.Request;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A write of two rows is committed on A alone. One is read from A and B, the other from B and C.
 */
class UnsettledReadsTest extends WithOrderedTable {
  @BeforeEach
  void addACoordinatorThatIsNoReplica() {
    use(4, 3, SimCluster.NO_HEALING);
  }

  @Test
  void theFirstReadFinishesTheWrite() {
    readAHalfCommittedWrite();

    clients.check();
  }

  @Test
  void theCheckerCatchesAReadThatSettlesNothing() {
    cluster.network.tamper =
        message -> {
          Request.Builder request = message.request().toBuilder();
          if (request.hasRead()) {
            request.getReadBuilder().clearRegister();
          }
          return request.build();
        };

    readAHalfCommittedWrite();

    assertThatThrownBy(clients::check)
        .isInstanceOf(PartitionHistory.Violation.class)
        .hasMessageContaining("get r1 -> {}, expected {1=8}");
  }

  private void readAHalfCommittedWrite() {
    int[] replicas = replicasOf(0);
    int outsider = IntStream.rangeClosed(1, 4).filter(node -> !Ints.contains(replicas, node)).sum();
    cluster.network.drop = message -> message.request().hasWrite() && message.to() != replicas[0];
    Action both = Action.Write.of(new Change.Put(0, 7), new Change.Put(1, 8));
    assertThat(cluster.await(clients.send(outsider, 0, both)).hasFailure()).isTrue();
    cluster.network.heal();

    cluster.stop(replicas[2]);
    assertThat(clients.ask(outsider, 0, READ)).isEqualTo(found(7));
    cluster.startAll();
    cluster.stop(replicas[0]);
    clients.ask(outsider, 0, new Action.Get(1));
  }
}
