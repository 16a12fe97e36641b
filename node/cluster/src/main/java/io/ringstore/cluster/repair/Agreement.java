package io.ringstore.cluster.repair;

import com.google.common.collect.Iterables;
import io.ringstore.model.schema.TableSchema;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Makes every replica of some ranges hold all that any of them held when it began. */
final class Agreement {
  private Agreement() {}

  /** The other replicas of some ranges, ascending. */
  static List<Integer> fellows(RepairContext context, TableSchema table, int[] ranges) {
    return context
        .metadata()
        .replication(table)
        .holdersOf(ranges)
        .filter(member -> member != context.self())
        .boxed()
        .toList();
  }

  /**
   * Two passes over {@code peers}. The first gathers everything here, and the second hands it out.
   * The second is needed even if the first copied nothing: a row may have come from a later peer,
   * by some other repair, after an earlier peer was found equal. The last peer is spared it.
   */
  static CompletableFuture<Boolean> reach(
      RepairContext context,
      TableSchema table,
      int[] ranges,
      List<Integer> peers,
      Pace pace,
      Progress progress) {
    Iterable<Integer> visits =
        Iterables.concat(peers, peers.subList(0, Math.max(0, peers.size() - 1)));
    return Steps.each(
        context.loop(),
        visits,
        peer ->
            exchange(
                new Comparison(context, table, peer, progress),
                ranges,
                RowExchange.Direction.BOTH,
                pace));
  }

  /** Exchanges all that differs with one peer, in those of the ranges that it holds. */
  static CompletableFuture<Boolean> exchange(
      Comparison comparison, int[] ranges, RowExchange.Direction direction, Pace pace) {
    return comparison.run(
        comparison.sharedAmong(ranges),
        segments -> RowExchange.copy(comparison, segments, pace, direction));
  }
}
