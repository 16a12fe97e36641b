package io.ringstore.model.metadata;

import com.google.common.primitives.Ints;
import io.ringstore.ring.Placement;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Which members hold each range, on one ring and with one choice of replication factors. Immutable.
 */
public final class Replication {
  private final Layout layout;
  private final Placement placement;
  private final int[][] replicas;
  private final Map<Integer, int[]> rangesByMember = new ConcurrentHashMap<>();

  Replication(Layout layout, Ranges ranges, Map<String, Integer> factors) {
    this.layout = layout;
    placement = Placement.of(layout.ring(), factors);
    replicas = new int[ranges.size()][];
    IdentityHashMap<int[], int[]> numbered = new IdentityHashMap<>();
    for (int range = 0; range < replicas.length; range++) {
      replicas[range] =
          numbered.computeIfAbsent(
              placement.replicas(layout.ring().rangeOf(ranges.get(range).last())),
              nodes ->
                  Arrays.stream(nodes)
                      .map(node -> layout.holders().get(node).getNumber())
                      .toArray());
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
    return heldAmong(other, rangesOf(member));
  }

  public int[] heldAmong(int member, int[] ranges) {
    return Arrays.stream(ranges).filter(range -> holds(member, range)).toArray();
  }

  /** Every member that holds any of some ranges, ascending. */
  public IntStream holdersOf(int[] ranges) {
    return Arrays.stream(ranges)
        .flatMap(range -> Arrays.stream(replicas[range]))
        .distinct()
        .sorted();
  }

  /** Each holder's share of the data, replicas included, by member number. */
  public Map<Integer, Double> ownership() {
    return layout.byNumber(placement.ownership());
  }
}
