package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Replication;
import io.ringstore.model.row.Marks;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.storage.Ledger;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refills the ranges that this replica lost to damage, and then serves them again. */
final class Rebuilder {
  private static final Logger log = LoggerFactory.getLogger(Rebuilder.class);

  private final RepairContext context;

  /** For one job, with a pinned context. */
  Rebuilder(RepairContext context) {
    this.context = context;
  }

  int[] lost(TableSchema table) {
    Metadata metadata = context.metadata();
    return metadata.findTable(table.id()) == null
        ? new int[0]
        : context.lostAmong(table, metadata.replication(table).rangesOf(context.self()));
  }

  /**
   * Fetches from every other replica: a write that this one acknowledged may be on any one of them.
   * A range with no other replica stays unserved, unless the operator accepts the loss.
   */
  CompletableFuture<Boolean> rebuild(
      TableSchema table, boolean acceptLoss, Pace pace, Progress progress) {
    int[] lost = lost(table);
    if (lost.length == 0) {
      return completedFuture(true);
    }
    Replication replication = context.metadata().replication(table);
    int[] ranges =
        Arrays.stream(lost)
            .filter(range -> acceptLoss || replication.replicas(range).length > 1)
            .filter(
                range ->
                    Arrays.stream(replication.replicas(range))
                        .allMatch(context.membership()::isAlive))
            .toArray();
    if (ranges.length == 0) {
      return completedFuture(false);
    }
    Ledger ledger = context.ledger(table);
    // A later mark empties a lost range, and so undoes the fetching that came before it.
    Marks marks = context.within(ledger.standing().marks(), ranges);
    return Steps.each(
            context.loop(),
            Agreement.fellows(context, table, ranges),
            peer ->
                Agreement.exchange(
                    new Comparison(context, table, peer, progress), ranges, false, pace))
        .thenCompose(
            fetched ->
                context.back(context.store().recover(context.ledger(table).table(), ranges, marks)))
        .thenApply(
            recovered -> {
              context.require(context.self(), recovered ? Verdict.DONE : Verdict.PURGED, true);
              log.info(
                  "Rebuilt {} range(s) of {} from the other replicas", ranges.length, table.name());
              return ranges.length == lost.length;
            });
  }
}
