package io.ringstore.cli.placement;

import io.ringstore.ring.RedisSlots;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The node of each slot, as {@code redis-cli --cluster} would leave it. */
final class RedisShards {
  private RedisShards() {}

  /** {@code create}: a run of slots for each node. It counts in floats, and so must this. */
  static int[] create(int nodes) {
    int[] owners = new int[RedisSlots.COUNT];
    float share = (float) RedisSlots.COUNT / nodes;
    float reached = 0;
    int start = 0;
    for (int node = 0; node < nodes; node++) {
      reached += share;
      int end = node == nodes - 1 ? owners.length : Math.round(reached);
      Arrays.fill(owners, start, end, node);
      start = end;
    }
    return owners;
  }

  /**
   * {@code rebalance --cluster-use-empty-masters}, with weight 0 for the nodes that leave. The node
   * with most to spare gives its lowest slots to the one that lacks most. Ties go by node here, and
   * in redis-cli by the order in which it happens to list them.
   */
  static int[] rebalance(int[] before, Change change) {
    int[] owners = before.clone();
    if (change.added() == 0 && change.removed() == 0) {
      return owners;
    }
    int[] surplus = surplus(before, change);
    List<Integer> order =
        IntStream.range(0, surplus.length)
            .boxed()
            .sorted(Comparator.comparingInt(node -> surplus[node]))
            .toList();
    int taker = 0;
    for (int rank = order.size() - 1; rank >= 0; rank--) {
      int giver = order.get(rank);
      for (int slot = 0; surplus[giver] > 0; slot++) {
        if (owners[slot] == giver) {
          owners[slot] = order.get(taker);
          surplus[giver]--;
          if (++surplus[owners[slot]] == 0) {
            taker++;
          }
        }
      }
    }
    return owners;
  }

  /** The slots that each node gives, or if negative takes. They add up to 0. */
  private static int[] surplus(int[] owners, Change change) {
    int[] surplus = new int[change.involved()];
    for (int owner : owners) {
      surplus[owner]++;
    }
    List<Integer> after = change.after();
    after.forEach(node -> surplus[node] -= RedisSlots.COUNT / after.size());
    // The remainder of that division goes round the nodes that have nothing to give.
    int remainder = RedisSlots.COUNT % after.size();
    for (int node = 0; remainder > 0; node = (node + 1) % surplus.length) {
      if (surplus[node] <= 0) {
        surplus[node]--;
        remainder--;
      }
    }
    return surplus;
  }
}
