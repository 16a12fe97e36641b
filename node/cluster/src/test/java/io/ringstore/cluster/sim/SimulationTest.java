package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.checker.RowHistory;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.row.Marks;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.TimeSteps;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private static final int SEEDS = 300;

  @Test
  void thePromisesHoldUnderFaultsAndTheReplicasConverge() {
    List<Simulation.Outcome> runs = outcomesOf(SEEDS);

    assertThat(runs.stream().mapToLong(Simulation.Outcome::answersChecked).sum())
        .isGreaterThan(50L * SEEDS);
    assertThat(runs.stream().mapToLong(Simulation.Outcome::readsChecked).sum())
        .as("most reads succeed, so the checks have something to check")
        .isGreaterThan(250L * SEEDS);
  }

  @Test
  void oneSeedGivesTheSameTraceTwice() {
    List<Simulation.Outcome> first = outcomesOf(5);

    assertThat(outcomesOf(5)).isEqualTo(first).doesNotHaveDuplicates();
  }

  @Test
  void catchesAcknowledgingBeforeTheSync() {
    assertCaught(10, cluster -> cluster.nodes.forEach(node -> node.engine.syncsLate = true));
  }

  @Test
  void catchesSkippingTheWriteBack() {
    assertCaught(
        126,
        cluster ->
            cluster.network.fakeDone =
                message -> message.request().hasCopy() && !message.link().control());
  }

  @Test
  void catchesPurgingWithoutTheSeal() {
    assertCaught(
        17,
        cluster ->
            tamper(
                cluster,
                Request::hasWrite,
                (request, to) -> request.getWriteBuilder().setStampMicros(Long.MAX_VALUE)));
  }

  @Test
  void catchesAcceptingACopyThatWasReadBeforeTheMark() {
    TimeSteps fresh = Marks.of(List.of(TokenRange.ALL), Long.MAX_VALUE).toMessage();
    assertCaught(
        348,
        cluster ->
            tamper(
                cluster,
                Request::hasCopy,
                (request, to) -> request.getCopyBuilder().setMarks(fresh)));
  }

  @Test
  void catchesSkippingTheFence() {
    assertCaught(
        130,
        cluster ->
            tamper(
                cluster,
                request -> request.hasWrite() || request.hasRead(),
                (request, to) ->
                    request.setEpoch(
                        Math.max(request.getEpoch(), to.metadata.getCluster().getEpoch()))));
  }

  private static List<Simulation.Outcome> outcomesOf(int seeds) {
    return LongStream.range(0, seeds)
        .parallel()
        .mapToObj(seed -> Simulation.run(seed, cluster -> {}))
        .toList();
  }

  /** Changes some requests as they arrive, so that the replica's check of them never fires. */
  private static void tamper(
      SimCluster cluster, Predicate<Request> which, BiConsumer<Request.Builder, SimNode> change) {
    cluster.network.tamper =
        message -> {
          Request.Builder request = message.request().toBuilder();
          if (which.test(message.request())) {
            change.accept(request, cluster.node(message.to()));
          }
          return request.build();
        };
  }

  /**
   * The history must show it: a crash or a timeout in some other check does not count. {@code
   * first} only saves time: a change to the protocol may make the search go on from there.
   */
  private static void assertCaught(long first, Consumer<SimCluster> plant) {
    OptionalLong caught =
        LongStream.range(first, first + 2_000)
            .filter(seed -> violatesAPromise(seed, plant))
            .findFirst();
    assertThat(caught).isPresent();
    if (caught.getAsLong() != first) {
      System.out.println("To save time, start at " + caught.getAsLong() + " instead of " + first);
    }
  }

  private static boolean violatesAPromise(long seed, Consumer<SimCluster> plant) {
    try {
      Simulation.run(seed, plant);
      return false;
    } catch (AssertionError e) {
      assertThat(e).hasMessageContaining("scripts/simulate --seed " + seed);
      return e.getCause() instanceof RowHistory.Violation;
    }
  }
}
