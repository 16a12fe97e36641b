package io.ringstore.model.metadata;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** A keyspace's replicas before and after the running plan. With no plan, the two are the same. */
public final class Shift {
  private final Replication before;
  private final Replication after;
  private final BitSet changed = new BitSet();

  @SuppressWarnings("ReferenceEquality") // Only to spare the comparison when there is no plan.
  Shift(Replication before, Replication after, int ranges) {
    this.before = before;
    this.after = after;
    for (int range = 0; range < ranges && before != after; range++) {
      changed.set(range, !sameMembers(before.replicas(range), after.replicas(range)));
    }
  }

  public static boolean sameMembers(int[] a, int[] b) {
    for (int member : a) {
      if (!Ints.contains(b, member)) {
        return false;
      }
    }
    return a.length == b.length;
  }

  public Replication before() {
    return before;
  }

  public Replication after() {
    return after;
  }

  public boolean changes(int range) {
    return changed.get(range);
  }

  /** The ranges whose replicas change, ascending. */
  public int[] changedRanges() {
    return changed.stream().toArray();
  }

  public boolean gains(int member, int range) {
    return changes(range) && after.holds(member, range) && !before.holds(member, range);
  }

  public int[] gainedBy(int member) {
    return changed.stream().filter(range -> gains(member, range)).toArray();
  }

  public IntStream gainers(int range) {
    return Arrays.stream(after.replicas(range)).filter(member -> !before.holds(member, range));
  }

  public IntStream losers(int range) {
    return Arrays.stream(before.replicas(range)).filter(member -> !after.holds(member, range));
  }
}
