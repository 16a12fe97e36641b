package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.peer.v1.Command;
import io.ringstore.v1.TruncateTableRequest;
import org.junit.jupiter.api.Test;

class OverheadTest {
  @Test
  void aSchemaChangeDoesNotSendTheRingToEveryNode() {
    Overhead overhead = new Overhead(20, 64);

    // A node that hears of it from a voter, before the change itself has come, fetches the whole.
    assertThat(overhead.schemaChange().bytes()).isBetween(1L, 4L * overhead.metadataBytes());
  }

  @Test
  void aNodeThatMissedOneChangeServesTheNextBeforeThatIsAnswered() {
    SimCluster cluster = SimCluster.ofThree(SimCluster.NO_HEALING);
    Command.Builder truncate =
        Command.newBuilder()
            .setTruncateTable(TruncateTableRequest.newBuilder().setName(SimCluster.TABLE));
    cluster.network.drop =
        message ->
            message.request().hasFetchMetadata()
                || (message.request().hasInstallMetadata() && message.to() == 3);
    cluster.change(truncate);
    assertThat(cluster.node(3).metadata).isNotEqualTo(cluster.metadata().state());

    cluster.network.drop =
        message ->
            message.request().hasFetchMetadata()
                // The log's own delivery has no sender.
                || message.from() == 0;
    cluster.change(truncate);

    assertThat(cluster.node(3).metadata).isEqualTo(cluster.metadata().state());
  }
}
