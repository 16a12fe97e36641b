package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Replication;
import io.ringstore.model.metadata.Shift;
import io.ringstore.model.row.Marks;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Handover;
import io.ringstore.peer.v1.TimeSteps;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.quorum.Quorum;
import io.ringstore.storage.Ledger;
import io.ringstore.v1.Consistency;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Gives the present replicas what only a former one has, such as writes at ONE, and then drops its
 * ranges of one table. Until the metadata records that, none of them is purged, so these rows are
 * safe.
 */
final class HandOver {
  private HandOver() {}

  /** {@code context} is pinned to metadata in which this node owes {@code owed}. */
  static CompletableFuture<Boolean> run(
      RepairContext context, TableSchema table, Handover owed, Pace pace) {
    Metadata metadata = context.metadata();
    Shift shift = metadata.shift(table);
    Replication holders = shift.before();
    int self = context.self();
    Ledger ledger = context.ledger(table);
    int[] former =
        IntStream.concat(Arrays.stream(ledger.occupied()), Arrays.stream(context.lost(table)))
            .distinct()
            .sorted()
            .filter(range -> !holders.holds(self, range) && !shift.after().holds(self, range))
            .toArray();
    if (former.length == 0) {
      return completedFuture(true);
    }
    // A range may since have been joined with one that this node never held, and never sealed.
    Marks once =
        Marks.of(
            owed.getRangesOrDefault(
                TableSchema.keyspaceOf(table.name()), TimeSteps.getDefaultInstance()));
    Visits visits = new Visits(context);
    return visits
        .run(
            holders.holdersOf(former).boxed().toList(),
            holder -> {
              Comparison comparison =
                  new Comparison(context, table, holder, new Progress()).adoptingOnly(once);
              return comparison.run(
                  holders.heldAmong(holder, former),
                  segments ->
                      RowExchange.copy(
                          comparison,
                          segments.stream().filter(ledger::holdsAnythingIn).toList(),
                          pace,
                          RowExchange.Direction.PUSH));
            })
        .thenCompose(
            pushed -> {
              visits.require(
                  Arrays.stream(former)
                      .allMatch(
                          range ->
                              Quorum.of(Consistency.QUORUM, holders.replicas(range), metadata, self)
                                  .isBlockedBy(visits::succeeded)));
              return context.back(context.store().release(table.id(), former, metadata));
            })
        .thenApply(
            released -> context.require(self, released ? Verdict.DONE : Verdict.STALE, true));
  }
}
