package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Replication;
import io.ringstore.model.row.Marks;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Summarize;
import io.ringstore.peer.v1.Summary;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.storage.Ledger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Compares this replica with its peers all the time, and exchanges what differs. Peers that agree
 * cost one small message a round. Of each pair, the lower number leads. The control loop owns it.
 */
final class AntiEntropy {
  /**
   * Writes in flight make digests differ for a moment; what differs twice this far apart is real.
   */
  private static final long SECOND_LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final RepairContext live;
  private final Pace pace;
  private final Progress progress;
  private final long startedNanos;
  private final Map<Integer, Long> agreedNanos = new HashMap<>();

  AntiEntropy(RepairContext context, Pace pace, Progress progress) {
    this.live = context;
    this.pace = pace;
    this.progress = progress;
    this.startedNanos = context.loop().nanoTime();
  }

  /** The peers that share a range with this node, ascending. */
  List<Integer> fellows() {
    RepairContext context = live.pinned();
    Metadata metadata = context.metadata();
    Set<Integer> fellows = new TreeSet<>();
    Set<Replication> seen = new HashSet<>();
    for (TableSchema table : metadata.tables()) {
      if (seen.add(metadata.replication(table))) {
        fellows.addAll(
            Agreement.fellows(
                context, table, metadata.replication(table).rangesOf(context.self())));
      }
    }
    return List.copyOf(fellows);
  }

  long agreedMillisAgo() {
    long now = live.loop().nanoTime();
    return TimeUnit.NANOSECONDS.toMillis(
        fellows().stream()
            .mapToLong(peer -> now - agreedNanos.getOrDefault(peer, startedNanos))
            .max()
            .orElse(0));
  }

  /** One round with one peer. */
  CompletableFuture<Boolean> visit(int peer) {
    RepairContext context = live.pinned();
    long started = context.loop().nanoTime();
    Long agreed = agreedNanos.get(peer);
    Summarize.Builder summarize = Summarize.newBuilder().putAllTables(summary(context, peer));
    if (agreed != null) {
      summarize.setAgreedMillisAgo(TimeUnit.NANOSECONDS.toMillis(started - agreed));
    }
    // A table that cannot be repaired now does not hold up the others.
    List<Boolean> repaired = new ArrayList<>();
    return context
        .call(peer, Request.newBuilder().setSummarize(summarize))
        .thenCompose(
            reply ->
                Steps.each(
                    context.loop(),
                    reply.getSummary().getDifferingList(),
                    table ->
                        context
                            .forgiving(() -> repair(context, peer, table))
                            .thenApply(repaired::add)))
        .thenApply(
            visited -> {
              if (!repaired.contains(false)) {
                agreedNanos.merge(peer, started, Math::max);
              }
              return true;
            });
  }

  Summary answer(int peer, Summarize theirs) {
    RepairContext context = live.pinned();
    Summary.Builder summary = Summary.newBuilder();
    summary(context, peer)
        .forEach(
            (table, hash) -> {
              if (theirs.containsTables(table) && theirs.getTablesOrThrow(table) != hash) {
                summary.addDiffering(table);
              }
            });
    long now = live.loop().nanoTime();
    if (summary.getDifferingCount() == 0) {
      agreedNanos.put(peer, now);
    } else if (theirs.hasAgreedMillisAgo()) {
      agreedNanos.merge(
          peer, now - TimeUnit.MILLISECONDS.toNanos(theirs.getAgreedMillisAgo()), Math::max);
    }
    return summary.build();
  }

  private static Map<Integer, Long> summary(RepairContext context, int peer) {
    Metadata metadata = context.metadata();
    Map<Replication, int[]> shared = new HashMap<>();
    Map<Integer, Long> summary = new TreeMap<>();
    for (TableSchema table : metadata.tables()) {
      int[] ranges =
          shared.computeIfAbsent(
              metadata.replication(table),
              replication -> replication.sharedBy(context.self(), peer));
      // Should the ring have just been cut anew, this is merely a hash that matches nothing.
      Ledger ledger = context.store().ledger(table.id());
      if (ranges.length > 0) {
        summary.put(
            table.id(),
            ledger.digest(ranges) + marksSum(ledger.standing().marks(), ranges, metadata));
      }
    }
    return summary;
  }

  /** Marks only rise, so one that a replica missed always shows in their sum. */
  private static long marksSum(Marks marks, int[] ranges, Metadata metadata) {
    long sum = 0;
    for (int i = 0; i < ranges.length && !marks.isEmpty(); i++) {
      sum += marks.at(metadata.ranges().get(ranges[i]).last()) * (2L * ranges[i] + 1);
    }
    return sum;
  }

  private CompletableFuture<Boolean> repair(RepairContext context, int peer, int id) {
    TableSchema table = context.metadata().findTable(id);
    if (table == null) {
      return completedFuture(true);
    }
    Comparison comparison = new Comparison(context, table, peer, progress);
    // A replica that is rebuilding fetches for itself.
    context.require(
        context.self(),
        context.lostAmong(table, comparison.shared()).length > 0
            ? Verdict.NOT_SERVING
            : Verdict.DONE,
        true);
    Ledger ledger = context.ledger(table);
    List<Integer> suspects = new ArrayList<>();
    return comparison
        .run(comparison.shared(), segments -> completedFuture(suspects.addAll(segments)))
        .thenCompose(
            looked ->
                suspects.isEmpty()
                    ? completedFuture(true)
                    : context.loop().pause(SECOND_LOOK_NANOS))
        .thenCompose(
            waited ->
                Steps.each(
                    context.loop(),
                    Lists.partition(suspects, 512),
                    batch ->
                        comparison
                            .stillDiffering(
                                batch.stream()
                                    .filter(segment -> !ledger.awaitsSweep(segment))
                                    .sorted()
                                    .toList())
                            .thenCompose(
                                segments ->
                                    RowExchange.copy(
                                        comparison, segments, pace, RowExchange.Direction.BOTH))));
  }
}
