package io.ringstore.server.metrics;

import io.ringstore.cluster.ClusterNode;
import io.ringstore.cluster.member.Membership;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.storage.engine.Measure;
import io.ringstore.v1.HealingStatus;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeLoad;
import io.ringstore.v1.NodeProgress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** What a member's own threads reported for one scrape, with the member to ask for the rest. */
record Reading(ClusterNode node, NodeLoad load, NodeProgress inPlan, Map<Measure, Long> engine) {
  /** A stuck disk holds up the store's threads, and must not take the other metrics with it. */
  private static final long ENGINE_SECONDS = 2;

  /** Never completes if the node is stuck, or stops meanwhile. */
  static CompletableFuture<Reading> of(ClusterNode node) {
    return node.load()
        .thenCompose(
            load ->
                node.moves()
                    .thenCombine(
                        node.store()
                            .measure()
                            .completeOnTimeout(Map.of(), ENGINE_SECONDS, TimeUnit.SECONDS),
                        (moves, engine) -> new Reading(node, load, moves.getProgress(), engine)));
  }

  HealingStatus healing() {
    return load.getHealing();
  }

  Metadata metadata() {
    return node.membership().metadata();
  }

  double measure(Measure measure) {
    Long value = engine.get(measure);
    return value == null ? Double.NaN : value.doubleValue();
  }

  List<String> peers() {
    return Arrays.stream(node.membership().peers()).mapToObj(metadata()::nameOf).toList();
  }

  long peersUp() {
    Membership membership = node.membership();
    return Arrays.stream(membership.peers()).filter(membership::isAlive).count();
  }

  List<Integer> voters() {
    return metadata().members().stream().filter(Member::getVoter).map(Member::getNumber).toList();
  }

  long votersUp() {
    return voters().stream().filter(node.membership()::isAlive).count();
  }

  /** How long the oldest tombstone that is still stored has been old enough to go. */
  double purgeLagSeconds(Duration purgeDelay) {
    long horizon = node.clock().now() - TimeUnit.MICROSECONDS.convert(purgeDelay);
    long oldest =
        metadata().tables().stream()
            .mapToLong(table -> node.store().ledger(table.id()).earliestPurgeDue())
            .reduce(horizon, Math::min);
    return (horizon - oldest) / 1e6;
  }
}
