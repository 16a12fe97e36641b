package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.cluster.NodeSettings;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Result;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replica B loses its rows. Nodes 1, 2 and 3 are A, B and C, and node 4 only coordinates. */
class RebuildTest {
  private final SimCluster cluster =
      new SimCluster(
          new Timeline(1),
          List.of("dc1/rack1", "dc1/rack1", "dc1/rack1", "dc1/rack1/coordinator"),
          3,
          4,
          new NodeSettings(Duration.ofSeconds(9), Duration.ofDays(9), Duration.ofDays(9), 0));
  private final Network network = cluster.network;

  @Test
  void aWriteThatBAcknowledgedCannotCompleteItsQuorumAfterTheRebuild() {
    CompletableFuture<Result> write = new CompletableFuture<>();
    reachingOnlyB(
        Request::hasWrite, () -> cluster.send(4, Calls.of(Calls.put(0, 0, 7)), write::complete));

    rebuildB();
    network.release();

    assertThat(cluster.await(write).getFailure().getOutcome()).isEqualTo(Outcome.OUTCOME_UNKNOWN);
    assertThat(network.releasedVerdicts).containsExactly(Verdict.STALE);
  }

  @Test
  void norCanAProposalThatBAccepted() {
    OrderedClients clients = new OrderedClients(cluster, "");
    reachingOnlyB(Request::hasAccept, () -> clients.send(4, 0, WithOrderedTable.insert(1)));

    rebuildB();
    network.release();
    cluster.timeline.runFor(100 * Timeline.MILLIS);

    assertThat(network.releasedVerdicts).isNotEmpty().containsOnly(Verdict.STALE);
  }

  @Test
  void aClockThatIsAheadDuringTheSalvageSealsNothing() {
    cluster.node(2).skewMicros = Duration.ofHours(1).toNanos() / 1000;

    rebuildB();

    cluster.write(4, Calls.put(0, 0, 7).setConsistency(Consistency.ALL));
  }

  /** Some of the partitions are first copied from C, so that B is asked only in the last pass. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void aSourceThatIsDamagedWhileANewcomerCopiesDoesNotCountAsCopied(int partition) {
    cluster.stop(3);
    cluster.write(4, Calls.put(partition, 0, 7));
    cluster.startAll();
    cluster.node(1).destroy();
    cluster.timeline.runFor(Timeline.SECONDS);
    // Only B has the write now. Its copy is lost just as A's replacement asks for it.
    network.hold = message -> message.request().hasExchange() && message.to() == 2;
    var unused = new Operator(cluster).join("dc1", 1);
    cluster.await("the copy to begin", 30, () -> network.heldCount() > 0);

    cluster.restartUnnoticed(2, SimNode::loseRows);
    network.release();
    cluster.timeline.runFor(20 * Timeline.SECONDS);

    assertThat(cluster.metadata().state().hasPlan()).as("the plan waits for the operator").isTrue();
    assertThat(cluster.await(cluster.node(5).process.node.moves()).getProgress().getDone())
        .as("whether the newcomer believes that it has every write")
        .isFalse();
  }

  /** Sends a request whose step arrives at B, is held on its way to A, and is lost to C. */
  private void reachingOnlyB(Predicate<Request> step, Runnable send) {
    network.hold = message -> step.test(message.request()) && message.to() == 1;
    network.drop = message -> step.test(message.request()) && message.to() == 3;
    send.run();
    cluster.timeline.runFor(300 * Timeline.MILLIS);
    assertThat(network.heldCount()).isPositive();
  }

  private void rebuildB() {
    cluster.restartUnnoticed(2, SimNode::loseRows);
    cluster.await(
        "B to be rebuilt", 5, () -> cluster.load(2).getHealing().getRebuildingRanges() == 0);
  }
}
