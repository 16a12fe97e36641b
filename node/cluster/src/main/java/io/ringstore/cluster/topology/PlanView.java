package io.ringstore.cluster.topology;

import io.ringstore.cluster.load.Load;
import io.ringstore.cluster.repair.Sources;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Shift;
import io.ringstore.peer.v1.RunningPlan;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import io.ringstore.v1.Move;
import io.ringstore.v1.Plan;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/** Describes the plan in some metadata: what moves between whom, and the ownership after. */
final class PlanView {
  private record Pair(int from, int to) {}

  private PlanView() {}

  static Plan of(Metadata metadata, IntPredicate alive) {
    return of(metadata, alive, List.of());
  }

  /** {@code sizes} are stored bytes, or empty if they were not measured. */
  static Plan of(Metadata metadata, IntPredicate alive, List<Load> sizes) {
    Map<Map.Entry<String, Integer>, Long> bytesByRange = new HashMap<>();
    for (Load size : sizes) {
      bytesByRange.merge(
          Map.entry(size.keyspace(), metadata.ranges().indexOf(size.token())),
          (long) size.onEach(),
          Long::sum);
    }
    RunningPlan running = metadata.state().getPlan();
    Plan.Builder plan =
        Plan.newBuilder().setId(running.getId()).setDescription(running.getDescription());
    addOwnership(
        plan, metadata, "", metadata.layout().ownership(), metadata.layoutAfterPlan().ownership());
    for (Keyspace keyspace : metadata.cluster().getKeyspacesList()) {
      Shift shift = metadata.shift(keyspace);
      Map<Pair, Move.Builder> moves =
          new TreeMap<>(Comparator.comparingInt(Pair::to).thenComparingInt(Pair::from));
      for (int range : shift.changedRanges()) {
        for (int to : shift.gainers(range).toArray()) {
          Move.Builder move =
              moves.computeIfAbsent(
                  new Pair(Sources.best(metadata, shift, range, to, alive), to),
                  pair ->
                      Move.newBuilder()
                          .setKeyspace(keyspace.getName())
                          .setFrom(metadata.nameOf(pair.from))
                          .setTo(metadata.nameOf(pair.to)));
          move.setShare(move.getShare() + metadata.ranges().get(range).share());
          if (!sizes.isEmpty()) {
            move.setBytes(
                move.getBytes()
                    + bytesByRange.getOrDefault(Map.entry(keyspace.getName(), range), 0L));
          }
        }
      }
      moves.values().forEach(plan::addMoves);
      addOwnership(
          plan,
          metadata,
          keyspace.getName(),
          shift.before().ownership(),
          shift.after().ownership());
    }
    return plan.build();
  }

  private static void addOwnership(
      Plan.Builder plan,
      Metadata metadata,
      String keyspace,
      Map<Integer, Double> before,
      Map<Integer, Double> after) {
    for (Member member : metadata.storageMembers()) {
      plan.addOwnershipBuilder()
          .setKeyspace(keyspace)
          .setNode(member.getName())
          .setBefore(before.getOrDefault(member.getNumber(), 0.0))
          .setAfter(after.getOrDefault(member.getNumber(), 0.0));
    }
  }
}
