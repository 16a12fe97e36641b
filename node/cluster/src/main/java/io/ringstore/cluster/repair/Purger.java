package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import io.ringstore.cluster.member.Futures;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Replication;
import io.ringstore.model.row.Marks;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.TableTimes;
import io.ringstore.peer.v1.TimeSteps;
import io.ringstore.storage.Ledger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Purges the tombstones of the ranges that this node leads, as their first replica.
 *
 * <ol>
 *   <li>Seal: every replica durably refuses new writes stamped at or before T.
 *   <li>Agree: every replica gets all that any of them holds, so each has every delete up to T.
 *   <li>Purge: the mark moves to T. Sweeps then forget those deletes, and copies that were read
 *       before the mark was known are refused.
 * </ol>
 *
 * Nothing here rests on a timeout: while a replica is away, its ranges simply keep their
 * tombstones.
 */
final class Purger {
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final RepairContext live;
  private final Duration delay;
  private final Pace pace;
  private final Progress progress;
  private final Map<Integer, Long> nextRoundNanos = new HashMap<>();

  Purger(RepairContext context, Duration delay, Pace pace, Progress progress) {
    this.live = context;
    this.delay = delay;
    this.pace = pace;
    this.progress = progress;
  }

  /**
   * The present and former replicas that are down, of the ranges that have tombstones old enough to
   * go.
   */
  IntStream heldUpBy(TableSchema table) {
    RepairContext context = live.pinned();
    Ledger ledger = context.store().ledger(table.id());
    Metadata metadata = context.metadata();
    if (metadata.findTable(table.id()) == null || !ledger.ranges().equals(metadata.ranges())) {
      return IntStream.empty();
    }
    int[] due = ledger.purgeableAt(horizon(context.clock().now()));
    IntStream former =
        metadata.state().getHandoversMap().keySet().stream()
            .mapToInt(member -> member)
            .filter(member -> !context.within(owed(metadata, member, table), due).isEmpty());
    return IntStream.concat(metadata.replication(table).holdersOf(due), former)
        .filter(member -> !context.membership().isAlive(member));
  }

  private static Marks owed(Metadata metadata, int member, TableSchema table) {
    return Marks.of(
        metadata
            .state()
            .getHandoversOrThrow(member)
            .getRangesOrDefault(
                TableSchema.keyspaceOf(table.name()), TimeSteps.getDefaultInstance()));
  }

  /**
   * One round for a table, if it has anything due. Rounds are spaced so that each has more to do.
   */
  CompletableFuture<Boolean> purge(TableSchema table) {
    RepairContext context = live.pinned();
    long now = context.clock().trustedNow();
    long nanos = context.loop().nanoTime();
    Metadata metadata = context.metadata();
    nextRoundNanos.values().removeIf(next -> nanos - next >= 0);
    if (now == 0
        || nextRoundNanos.containsKey(table.id())
        || metadata.findTable(table.id()) == null) {
      return completedFuture(false);
    }

    Replication replication = metadata.replication(table);
    // Rows of a range that is moving, or not yet handed over, are in more places than its replicas.
    Marks owed =
        metadata.state().getHandoversMap().keySet().stream()
            .map(member -> owed(metadata, member, table))
            .reduce(Marks.NONE, Marks::max);
    int[] lost = context.lost(table);
    int[] ranges =
        IntStream.concat(
                Arrays.stream(context.ledger(table).purgeableAt(horizon(now))),
                Arrays.stream(context.ledger(table).unevenlyMarked()))
            .distinct()
            .sorted()
            .filter(
                range ->
                    !metadata.shift(table).changes(range)
                        && owed.within(metadata.ranges().get(range)).isEmpty())
            .filter(range -> replication.replicas(range)[0] == context.self())
            .filter(range -> Arrays.binarySearch(lost, range) < 0)
            .filter(
                range ->
                    Arrays.stream(replication.replicas(range))
                        .allMatch(context.membership()::isAlive))
            .toArray();
    if (ranges.length == 0) {
      return completedFuture(false);
    }
    Marks times = metadata.ranges().marks(ranges, horizon(now));
    List<Integer> peers = Agreement.fellows(context, table, ranges);
    return tellAll(context, table, peers, times, Request.Builder::setSeal)
        .thenCompose(told -> Agreement.reach(context, table, ranges, peers, pace, progress))
        .thenCompose(
            agreed -> {
              nextRoundNanos.put(
                  table.id(), nanos + Math.min(delay.toNanos() / 2, LONGEST_PAUSE_NANOS));
              // A replica that misses this adopts the marks in its next comparison.
              return tellAll(context, table, peers, times, Request.Builder::setPurge);
            });
  }

  private long horizon(long nowMicros) {
    return nowMicros - delay.toNanos() / 1000;
  }

  /** Gives each replica the times on the ranges that it holds. */
  private static CompletableFuture<Boolean> tellAll(
      RepairContext context,
      TableSchema table,
      List<Integer> peers,
      Marks times,
      BiFunction<Request.Builder, TableTimes, Request.Builder> as) {
    Replication replication = context.metadata().replication(table);
    List<CompletableFuture<Reply>> calls = new ArrayList<>();
    for (int member : Iterables.concat(List.of(context.self()), peers)) {
      TableTimes own =
          TableTimes.newBuilder()
              .setTable(table.id())
              .setTimes(context.within(times, replication.rangesOf(member)).toMessage())
              .build();
      calls.add(context.call(member, as.apply(Request.newBuilder(), own)));
    }
    return Futures.allAsList(calls).thenApply(told -> true);
  }
}
