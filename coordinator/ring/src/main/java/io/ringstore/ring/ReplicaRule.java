package io.ringstore.ring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses replicas as Cassandra's NetworkTopologyStrategy does. Going up the ring from a range,
 * each data centre takes the nodes that it meets until it has its replication factor. A node from a
 * rack that is already used is taken only as often as the factor exceeds the number of racks.
 *
 * <p>A range's replicas are always among its owner and the replicas of the next range. So the rule
 * is a step from one range to the one before it, and costs the same however far the walk would go.
 */
final class ReplicaRule {
  /** A replication factor, and the racks that have been seen in its data centre. */
  private record Site(int rf, Map<String, Integer> racks) {}

  private final int[] dcOf;
  private final int[] rackOf;
  private final int[] rfOfDc;
  private final int[] rackRepeatsOfDc;

  /** Nodes without tokens are ignored: their racks do not count. */
  ReplicaRule(List<RingNode> nodes, Map<String, Integer> rfByDc) {
    dcOf = new int[nodes.size()];
    rackOf = new int[nodes.size()];
    List<Site> sites = new ArrayList<>();
    Map<String, Integer> dcNumbers = new HashMap<>();
    for (int index = 0; index < nodes.size(); index++) {
      RingNode node = nodes.get(index);
      if (node.vnodes() == 0) {
        continue;
      }
      if (dcNumbers.putIfAbsent(node.dc(), sites.size()) == null) {
        sites.add(new Site(rfByDc.getOrDefault(node.dc(), 0), new HashMap<>()));
      }
      dcOf[index] = dcNumbers.getOrDefault(node.dc(), 0);
      // A rack is known by its first node.
      Integer first = sites.get(dcOf[index]).racks().putIfAbsent(node.rack(), index);
      rackOf[index] = first == null ? index : first;
    }
    rfOfDc = new int[sites.size()];
    rackRepeatsOfDc = new int[sites.size()];
    for (int dc = 0; dc < sites.size(); dc++) {
      rfOfDc[dc] = sites.get(dc).rf();
      rackRepeatsOfDc[dc] = rfOfDc[dc] - sites.get(dc).racks().size();
    }
  }

  /** The replicas, in ring order, of a range with this owner, given those of the next range. */
  int[] replicas(int owner, int[] next) {
    int dc = dcOf[owner];
    int wanted = rfOfDc[dc] - 1;
    if (wanted < 0) {
      return next;
    }
    int repeats = rackRepeatsOfDc[dc];
    int[] chosen = new int[next.length + 1];
    chosen[0] = owner;
    int count = 1;
    for (int node : next) {
      if (dcOf[node] != dc) {
        chosen[count++] = node;
      } else if (node != owner && wanted > 0) {
        if (!usesRack(chosen, count, rackOf[node]) || repeats-- > 0) {
          chosen[count++] = node;
          wanted--;
        }
      }
    }
    return count == chosen.length ? chosen : Arrays.copyOf(chosen, count);
  }

  /** The replicas of every range of a ring, given each range's owner. */
  int[][] replicasOfAll(int[] owners) {
    int[][] replicas = new int[owners.length][];
    int[] next = {};
    // The first lap only finds what follows the last range.
    for (int lap = 0; lap < 2; lap++) {
      for (int range = owners.length - 1; range >= 0; range--) {
        next = replicas(owners[range], next);
        replicas[range] = next;
      }
    }
    return replicas;
  }

  static boolean contains(int[] replicas, int node) {
    for (int replica : replicas) {
      if (replica == node) {
        return true;
      }
    }
    return false;
  }

  private boolean usesRack(int[] chosen, int count, int rack) {
    for (int i = 0; i < count; i++) {
      if (rackOf[chosen[i]] == rack) {
        return true;
      }
    }
    return false;
  }
}
