package io.ringstore.model.metadata;

import com.google.common.primitives.Ints;
import io.ringstore.ring.Placement;
import io.ringstore.ring.TokenRing;
import io.ringstore.v1.Member;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Which members hold each range under one choice of replication factors. Immutable. */
public final class Replication {
  private final Placement placement;
  private final int[][] replicas;
  private final Map<Integer, int[]> rangesByMember = new ConcurrentHashMap<>();

  Replication(TokenRing ring, Ranges ranges, List<Member> members, Map<String, Integer> factors) {
    placement = Placement.of(ring, factors);
    replicas = new int[ranges.size()][];
    IdentityHashMap<int[], int[]> numbered = new IdentityHashMap<>();
    for (int range = 0; range < replicas.length; range++) {
      replicas[range] =
          numbered.computeIfAbsent(
              placement.replicas(range % ring.size()),
              nodes -> Arrays.stream(nodes).map(node -> members.get(node).getNumber()).toArray());
    }
  }

  /** Member numbers in ring order. The array is shared: the caller must not change it. */
  public int[] replicas(int range) {
    return replicas[range];
  }

  public boolean holds(int member, int range) {
    return Ints.contains(replicas[range], member);
  }

  /** The ranges that a member holds, ascending. The array is shared. */
  public int[] rangesOf(int member) {
    return rangesByMember.computeIfAbsent(
        member,
        number ->
            IntStream.range(0, replicas.length).filter(range -> holds(number, range)).toArray());
  }

  /** The ranges that both members hold, ascending. */
  public int[] sharedBy(int member, int other) {
    return Arrays.stream(rangesOf(member)).filter(range -> holds(other, range)).toArray();
  }

  /** Each member's share of the data, replicas included, in the order of the members. */
  public double[] ownership() {
    return placement.ownership();
  }
}
