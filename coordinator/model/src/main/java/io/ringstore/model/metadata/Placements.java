package io.ringstore.model.metadata;

import static java.util.Objects.requireNonNull;

import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.RunningPlan;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The ring now and after the running plan, and the replicas that each keyspace has on them. */
final class Placements {
  final Layout before;
  final Layout after;
  final Ranges ranges;

  /** Keyspaces with the same factors share their replicas. */
  private final Map<List<Map<String, Integer>>, Shift> shifts = new HashMap<>();

  /** Reuses what it can of {@code previous}: on a large cluster the ring is most of the work. */
  Placements(ClusterState state, @Nullable Placements previous, boolean sameRings) {
    Placements same = sameRings ? previous : null;
    List<Member> members = state.getCluster().getMembersList();
    before = same != null ? same.before : new Layout(members);
    after =
        same != null
            ? same.after
            : state.getPlan().getTokensCount() == 0
                ? before
                : new Layout(afterPlan(members, state.getPlan()));
    ranges = same != null ? same.ranges : rangesOf(previous);
    for (Keyspace keyspace : state.getCluster().getKeyspacesList()) {
      shifts.computeIfAbsent(
          factors(keyspace, state.getPlan()),
          factors ->
              same != null && same.shifts.containsKey(factors)
                  ? same.shifts.get(factors)
                  : newShift(factors));
    }
  }

  static List<Member> afterPlan(List<Member> members, RunningPlan plan) {
    return members.stream()
        .map(
            member ->
                plan.containsTokens(member.getNumber())
                    ? member.toBuilder()
                        .clearTokens()
                        .addAllTokens(plan.getTokensOrThrow(member.getNumber()).getTokensList())
                        .clearExtraTokens()
                        .addAllExtraTokens(plan.getTokensOrThrow(member.getNumber()).getExtraList())
                        .build()
                    : member)
        .toList();
  }

  Shift shift(Keyspace keyspace, RunningPlan plan) {
    return requireNonNull(shifts.get(factors(keyspace, plan)));
  }

  private static List<Map<String, Integer>> factors(Keyspace keyspace, RunningPlan plan) {
    return List.of(
        keyspace.getReplicationMap(),
        plan.getKeyspacesOrDefault(keyspace.getName(), keyspace).getReplicationMap());
  }

  /**
   * The same instance while the cuts stay, which is how a store knows that its digests still fit.
   */
  private Ranges rangesOf(@Nullable Placements previous) {
    long[] cuts =
        before.equals(after)
            ? before.tokens().toArray()
            : LongStream.concat(before.tokens(), after.tokens()).sorted().distinct().toArray();
    return previous != null && previous.ranges.isCutAt(cuts) ? previous.ranges : new Ranges(cuts);
  }

  private Shift newShift(List<Map<String, Integer>> factors) {
    Replication now = new Replication(before, ranges, factors.get(0));
    boolean unchanged = before.equals(after) && factors.get(0).equals(factors.get(1));
    return new Shift(
        now, unchanged ? now : new Replication(after, ranges, factors.get(1)), ranges.size());
  }
}
