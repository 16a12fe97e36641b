package io.ringstore.server.metrics;

import io.ringstore.cluster.ClusterNode;
import io.ringstore.cluster.member.Membership;
import io.ringstore.v1.HealingStatus;
import io.ringstore.v1.NodeLoad;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * What a member reported for one scrape.
 *
 * @param peers the names of the other members
 */
record Reading(NodeLoad load, long epoch, List<String> peers, long peersUp) {
  private static final long TIMEOUT_SECONDS = 5;

  /** Blocks. Throws {@link CompletionException} if the node is stuck, or stopped for a salvage. */
  static Reading of(ClusterNode node) {
    NodeLoad load = node.load().orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS).join();
    Membership membership = node.membership();
    int[] peers = membership.peers();
    return new Reading(
        load,
        membership.metadata().epoch(),
        Arrays.stream(peers).mapToObj(n -> membership.metadata().member(n).getName()).toList(),
        Arrays.stream(peers).filter(membership::isAlive).count());
  }

  HealingStatus healing() {
    return load.getHealing();
  }
}
