package io.ringstore.ring;

import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * The replicas of every range under one set of replication factors: the same nodes, in the same
 * order, as Cassandra's NetworkTopologyStrategy. Thread-safe; lookups do not allocate.
 */
public final class Placement {
  private final TokenRing ring;
  private final int[][] replicasByRange;

  private Placement(TokenRing ring, int[][] replicasByRange) {
    this.ring = ring;
    this.replicasByRange = replicasByRange;
  }

  /**
   * Places replicas. A data centre that is not named gets none, and one with fewer nodes than its
   * factor gets one on each node.
   *
   * @throws IllegalArgumentException if a factor is negative
   */
  public static Placement of(TokenRing ring, Map<String, Integer> rfByDc) {
    for (Map.Entry<String, Integer> rf : rfByDc.entrySet()) {
      if (rf.getValue() < 0) {
        throw new IllegalArgumentException("negative replication factor: " + rf);
      }
    }
    int[] owners = new int[ring.size()];
    for (int range = 0; range < owners.length; range++) {
      owners[range] = ring.owner(range);
    }
    int[][] replicas = new ReplicaRule(ring.nodes(), rfByDc).replicasOfAll(owners);
    Map<IntBuffer, int[]> interned = new HashMap<>();
    for (int range = 0; range < replicas.length; range++) {
      int[] earlier = interned.putIfAbsent(IntBuffer.wrap(replicas[range]), replicas[range]);
      if (earlier != null) {
        replicas[range] = earlier;
      }
    }
    return new Placement(ring, replicas);
  }

  public TokenRing ring() {
    return ring;
  }

  /**
   * The indexes of a range's replicas, in ring order. The array must not be changed: all ranges
   * with the same replicas in the same order share it, so {@code ==} compares two of them.
   */
  public int[] replicas(int range) {
    return replicasByRange[range];
  }

  /** The fraction of the ring of which each node holds a replica. */
  public double[] ownership() {
    double[] owned = new double[ring.nodes().size()];
    for (int range = 0; range < replicasByRange.length; range++) {
      double width = ring.width(range);
      for (int node : replicasByRange[range]) {
        owned[node] += width;
      }
    }
    return owned;
  }
}
