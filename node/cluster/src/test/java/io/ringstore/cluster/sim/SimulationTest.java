package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.model.key.TokenRange;
import io.ringstore.model.row.Marks;
import io.ringstore.peer.v1.TimeSteps;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private static final int SEEDS = 300;

  @Test
  void thePromisesHoldUnderFaultsAndTheReplicasConverge() {
    long reads =
        LongStream.range(0, SEEDS)
            .parallel()
            .map(seed -> Simulation.run(seed, cluster -> {}).readsChecked())
            .sum();

    assertThat(reads)
        .as("most reads succeed, so the checks have something to check")
        .isGreaterThan(250L * SEEDS);
  }

  @Test
  void oneSeedGivesTheSameTraceTwice() {
    for (long seed = 0; seed < 5; seed++) {
      assertThat(Simulation.run(seed, cluster -> {}))
          .isEqualTo(Simulation.run(seed, cluster -> {}))
          .isNotEqualTo(Simulation.run(seed + 1, cluster -> {}));
    }
  }

  @Test
  void catchesAcknowledgingBeforeTheSync() {
    assertCaught(cluster -> cluster.nodes.forEach(node -> node.engine.syncsLate = true));
  }

  @Test
  void catchesSkippingTheWriteBack() {
    assertCaught(
        cluster ->
            cluster.network.fakeDone =
                message -> message.request().hasCopy() && !message.link().control());
  }

  @Test
  void catchesPurgingWithoutTheSeal() {
    assertCaught(
        cluster ->
            cluster.network.tamper =
                request ->
                    request.hasWrite()
                        ? request.toBuilder()
                            .setWrite(request.getWrite().toBuilder().setStampMicros(Long.MAX_VALUE))
                            .build()
                        : request);
  }

  @Test
  void catchesAcceptingACopyThatWasReadBeforeTheMark() {
    TimeSteps fresh = Marks.of(List.of(TokenRange.ALL), Long.MAX_VALUE).toMessage();
    assertCaught(
        cluster ->
            cluster.network.tamper =
                request ->
                    request.hasCopy()
                        ? request.toBuilder()
                            .setCopy(request.getCopy().toBuilder().setMarks(fresh))
                            .build()
                        : request);
  }

  /** The history must show it: a crash or a timeout in some other check does not count. */
  private static void assertCaught(Consumer<SimCluster> plant) {
    assertThat(LongStream.range(0, SEEDS).anyMatch(seed -> violatesAPromise(seed, plant))).isTrue();
  }

  private static boolean violatesAPromise(long seed, Consumer<SimCluster> plant) {
    try {
      Simulation.run(seed, plant);
      return false;
    } catch (AssertionError e) {
      assertThat(e).hasMessageContaining("scripts/simulate --seed " + seed);
      return e.getCause() instanceof History.Violation;
    }
  }
}
