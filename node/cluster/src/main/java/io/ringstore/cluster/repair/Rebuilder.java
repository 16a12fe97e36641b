package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Throwables;
import io.ringstore.cluster.metadata.Commits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Replication;
import io.ringstore.model.row.Marks;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.Verdict;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Refills the ranges that this replica lost to damage, and then serves them again.
 *
 * <p>Before the damage it may have acknowledged a write, or promised a ballot, that is still on its
 * way to another replica. Arriving after the rebuild, that would complete a quorum of which only
 * one member remembers it. So a new epoch first fences off every such request, as in a plan. Ranges
 * are lost only before a node's run begins, so one fence serves the whole run.
 */
final class Rebuilder {
  private static final Logger log = LoggerFactory.getLogger(Rebuilder.class);

  private final RepairContext live;
  private final Commits commits;
  private long fenceEpoch = Long.MAX_VALUE;

  Rebuilder(RepairContext context, Commits commits) {
    this.live = context;
    this.commits = commits;
  }

  int[] lost(TableSchema table) {
    Metadata metadata = live.metadata();
    return metadata.findTable(table.id()) == null
        ? new int[0]
        : live.pinned().lostAmong(table, metadata.replication(table).rangesOf(live.self()));
  }

  /** A range with no other replica stays unserved, unless the operator accepts the loss. */
  CompletableFuture<Boolean> rebuild(
      TableSchema table, boolean acceptLoss, Pace pace, Progress progress) {
    return rebuildable(live.pinned(), table, acceptLoss).length == 0
        ? completedFuture(false)
        : fence()
            .thenCompose(
                raised -> {
                  RepairContext context = live.pinned();
                  int[] ranges = rebuildable(context, table, acceptLoss);
                  return ranges.length == 0 || context.metadata().epoch() < fenceEpoch
                      ? completedFuture(false)
                      : fetch(context, table, ranges, pace, progress);
                });
  }

  private static int[] rebuildable(RepairContext context, TableSchema table, boolean acceptLoss) {
    if (context.metadata().findTable(table.id()) == null) {
      return new int[0];
    }
    Replication replication = context.metadata().replication(table);
    return Arrays.stream(context.lostAmong(table, replication.rangesOf(context.self())))
        .filter(range -> acceptLoss || replication.replicas(range).length > 1)
        .filter(
            range ->
                Arrays.stream(replication.replicas(range)).allMatch(context.membership()::isAlive))
        .toArray();
  }

  /** Without a metadata majority it gives false, and the rebuild waits. */
  private CompletableFuture<Boolean> fence() {
    if (fenceEpoch != Long.MAX_VALUE) {
      return completedFuture(true);
    }
    return completedFuture(live.self())
        .thenCompose(
            self -> live.back(commits.make(now -> Command.newBuilder().setFenceRebuild(self))))
        .thenApply(
            fenced -> {
              fenceEpoch = Math.min(fenceEpoch, fenced.epoch());
              return true;
            })
        .exceptionallyCompose(
            error ->
                Throwables.getRootCause(error) instanceof Refusal
                    ? completedFuture(false)
                    : CompletableFuture.failedFuture(error));
  }

  /** From every other replica: a write that this one acknowledged may be on any one of them. */
  private static CompletableFuture<Boolean> fetch(
      RepairContext context, TableSchema table, int[] ranges, Pace pace, Progress progress) {
    // A later mark empties a lost range, and so undoes the fetching that came before it.
    Marks marks = context.within(context.ledger(table).standing().marks(), ranges);
    return Steps.each(
            context.loop(),
            Agreement.fellows(context, table, ranges),
            peer ->
                Agreement.exchange(
                    new Comparison(context, table, peer, progress).evenIfRebuilding(true),
                    ranges,
                    RowExchange.Direction.PULL,
                    pace))
        .thenCompose(
            fetched ->
                context.back(
                    context.store().recover(table.id(), ranges, marks, context.seals(table))))
        .thenApply(
            recovered -> {
              context.require(context.self(), recovered ? Verdict.DONE : Verdict.PURGED, true);
              log.info(
                  "Rebuilt {} range(s) of {} from the other replicas", ranges.length, table.name());
              return true;
            });
  }
}
