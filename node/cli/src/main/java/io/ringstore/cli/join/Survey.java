package io.ringstore.cli.join;

import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.GetClusterRequest;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeStatus;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * One look at the cluster that nodes are to join.
 *
 * @param clockAheadMicros how far this host's clock is at least ahead of the cluster's time, or if
 *     negative behind it
 */
record Survey(ClusterStatus status, long clockAheadMicros) {
  static Survey take(RingstoreClient client, Clock clock) {
    // Connecting takes longer than the error that is looked for, so another call does it.
    var unused = client.admin().getCluster(GetClusterRequest.getDefaultInstance());
    long before = clock.millis() * 1_000;
    ClusterStatus status = client.admin().getStatus(GetStatusRequest.getDefaultInstance());
    long after = clock.millis() * 1_000;
    long time = status.getTimeMicros();
    return new Survey(
        status, time == 0 ? 0 : Math.max(0, before - time) + Math.min(0, after - time));
  }

  Optional<NodeStatus> find(Predicate<Member> wanted) {
    return status.getNodesList().stream().filter(node -> wanted.test(node.getMember())).findFirst();
  }

  NodeStatus named(String name) {
    return find(member -> member.getName().equals(name))
        .orElseThrow(
            () ->
                new UsageException("there is no node '" + name + "' to replace; see ring-status"));
  }

  /** The members that have tokens. */
  List<NodeStatus> holders() {
    return status.getNodesList().stream().filter(node -> node.getTokens() > 0).toList();
  }

  List<NodeStatus> holdersIn(String dc) {
    return holders().stream().filter(node -> node.getMember().getDc().equals(dc)).toList();
  }

  /** The median number of tokens. */
  int typicalTokens() {
    int[] counts = holders().stream().mapToInt(NodeStatus::getTokens).sorted().toArray();
    return counts[(counts.length - 1) / 2];
  }

  /**
   * About what a node would store, before compression. A replacement adds no tokens to the ring.
   */
  long expectedBytes(String dc, int tokens, boolean replacing) {
    List<NodeStatus> holders = holdersIn(dc);
    double bytesPerToken =
        holders.stream()
            .filter(NodeStatus::hasLoad)
            .mapToDouble(node -> node.getLoad().getBytes() / (double) node.getTokens())
            .average()
            .orElse(0);
    double ringTokens = holders.stream().mapToLong(NodeStatus::getTokens).sum();
    return Math.round(
        bytesPerToken * tokens * (replacing ? 1 : ringTokens / (ringTokens + tokens)));
  }
}
