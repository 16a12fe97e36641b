package io.ringstore.cluster.repair;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.ringstore.cluster.metadata.Fences;
import io.ringstore.cluster.replica.Admission;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Shift;
import io.ringstore.model.row.Marks;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.RunningPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;

/**
 * Brings this replica up to date with the old replicas of one table's moving ranges.
 *
 * <p>A replica that answers at the plan's epoch is fenced: it has finished all earlier writes and
 * takes no more. Once this one has all that enough such replicas hold, it has every write that was
 * acknowledged before the plan; later ones meet their level in the new placement by themselves.
 */
final class CatchUp {
  private final RepairContext context;
  private final Metadata metadata;
  private final RunningPlan plan;
  private final TableSchema table;
  private final Shift shift;
  private final int[] gained;

  /** {@code context} is pinned to metadata with a plan. */
  CatchUp(RepairContext context, TableSchema table) {
    this.context = context;
    this.metadata = context.metadata();
    this.plan = metadata.state().getPlan();
    this.table = table;
    this.shift = metadata.shift(table);
    this.gained = shift.gainedBy(context.self());
  }

  int gainedRanges() {
    return gained.length;
  }

  /**
   * Takes on the seals of the gained ranges, from any old replica of each: all have sealed to every
   * mark.
   */
  CompletableFuture<Boolean> admit() {
    if (gained.length == 0 || !Admission.isPending(metadata, context.store(), table.id())) {
      return completedFuture(true);
    }
    List<Integer> sources = shift.before().holdersOf(gained).boxed().toList();
    List<Marks> seals = new ArrayList<>();
    Visits visits = new Visits(context);
    return visits
        .run(
            sources,
            source ->
                context
                    .call(source, Request.newBuilder().setFetchSeals(table.id()))
                    .thenApply(
                        reply ->
                            seals.add(
                                context.within(
                                    Marks.of(reply.getSeals()),
                                    shift.before().heldAmong(source, gained)))))
        .thenCompose(
            asked -> {
              int[] orphans =
                  Arrays.stream(gained)
                      .filter(
                          range ->
                              Arrays.stream(shift.before().replicas(range))
                                  .noneMatch(visits::succeeded))
                      .toArray();
              visits.require(
                  orphans.length == 0
                      || (plan.getAcceptDataLoss() && visits.onlyDeadFailed(sources)));
              Marks all =
                  seals.stream()
                      .reduce(metadata.ranges().marks(orphans, context.clock().now()), Marks::max);
              return context.back(context.store().admit(table.id(), all, plan.getId()));
            });
  }

  /** Copies each gained range from one replica. What is already here is not sent again. */
  CompletableFuture<Boolean> copy(Pace pace, Progress progress, IntConsumer onRangesCopied) {
    Map<Integer, List<Integer>> bySource = new TreeMap<>();
    for (int range : gained) {
      bySource
          .computeIfAbsent(
              Sources.best(metadata, shift, range, context.self(), context.membership()::isAlive),
              source -> new ArrayList<>())
          .add(range);
    }
    Visits visits = new Visits(context);
    List<Integer> sources = List.copyOf(bySource.keySet());
    return visits
        .run(
            sources,
            source ->
                Steps.each(
                    context.loop(),
                    Lists.partition(
                        requireNonNull(bySource.get(source)), Comparison.RANGES_AT_ONCE),
                    some ->
                        pull(source, Ints.toArray(some), pace, progress)
                            .thenRun(() -> onRangesCopied.accept(some.size()))))
        .thenApply(
            copied -> {
              // A source that is about to be ready is worth waiting for: the others have their own
              // share.
              visits.require(!visits.troubleMayPass());
              return true;
            });
  }

  /** Fetches what any live old replica has beyond this one, and fails unless those were enough. */
  CompletableFuture<Boolean> repair(Pace pace, Progress progress) {
    int self = context.self();
    int[] ranges = shift.after().heldAmong(self, shift.changedRanges());
    List<Integer> sources =
        shift.before().holdersOf(ranges).filter(member -> member != self).boxed().toList();
    int[] lost = context.lostAmong(table, ranges);
    Visits visits = new Visits(context);
    return visits
        .run(
            sources,
            source -> pull(source, shift.before().heldAmong(source, ranges), pace, progress))
        .thenApply(
            repaired -> {
              boolean fenced =
                  Arrays.stream(ranges)
                      .allMatch(
                          range ->
                              Fences.meetEveryQuorum(
                                  shift.before().replicas(range),
                                  member ->
                                      member == self
                                          ? !Ints.contains(lost, range)
                                          : visits.succeeded(member),
                                  metadata));
              visits.require(
                  fenced || (plan.getAcceptDataLoss() && visits.onlyDeadFailed(sources)));
              return true;
            });
  }

  private CompletableFuture<Boolean> pull(int source, int[] ranges, Pace pace, Progress progress) {
    Comparison comparison =
        new Comparison(context, table, source, progress).evenIfRebuilding(plan.getAcceptDataLoss());
    return comparison.run(
        ranges,
        segments -> RowExchange.copy(comparison, segments, pace, RowExchange.Direction.PULL));
  }
}
