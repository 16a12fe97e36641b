package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.model.row.Marks;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.ListDigests;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.storage.Ledger;
import io.ringstore.storage.Segments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the segments of one table in which this replica and one peer differ, reading no rows. */
final class Comparison {
  /** Few enough that their digests are still fresh when the last one is exchanged. */
  static final int RANGES_AT_ONCE = 48;

  final RepairContext context;
  final TableSchema table;
  final int peer;
  final Progress progress;
  private final Ledger ledger;
  private final int[] shared;
  private @Nullable Marks adoptable;
  private boolean evenIfRebuilding;

  Comparison(RepairContext context, TableSchema table, int peer, Progress progress) {
    this.context = context;
    this.table = table;
    this.peer = peer;
    this.progress = progress;
    this.ledger = context.ledger(table);
    this.shared = context.metadata().replication(table).sharedBy(context.self(), peer);
  }

  /** Ignores the peer's marks outside the tokens that {@code tokens} marks. */
  @CanIgnoreReturnValue
  Comparison adoptingOnly(Marks tokens) {
    adoptable = tokens;
    return this;
  }

  /** Whether to go on with a peer that is rebuilding, which may lack rows and takes no copies. */
  @CanIgnoreReturnValue
  Comparison evenIfRebuilding(boolean goOn) {
    evenIfRebuilding = goOn;
    return this;
  }

  /** The ranges that both hold, ascending. */
  int[] shared() {
    return shared;
  }

  int[] sharedAmong(int[] ranges) {
    return Arrays.stream(ranges).filter(range -> Arrays.binarySearch(shared, range) >= 0).toArray();
  }

  /** Counts the request and its reply as repair traffic. */
  CompletableFuture<Reply> call(Request.Builder request) {
    int sent = request.build().getSerializedSize();
    return context
        .call(peer, request)
        .thenApply(
            reply -> {
              progress.bytesSent += (long) sent + reply.getSerializedSize();
              // In every reply, since the peer may be damaged and restart between any two.
              boolean rebuilding =
                  reply.getDigests().getRebuilding() || reply.getDifferences().getRebuilding();
              return context.require(
                  peer,
                  rebuilding && !evenIfRebuilding ? Verdict.NOT_SERVING : Verdict.DONE,
                  reply);
            });
  }

  /** Gives {@code onSegments} the differing segments of some ranges, a batch at a time. */
  CompletableFuture<Boolean> run(
      int[] ranges, Function<List<Integer>, CompletableFuture<?>> onSegments) {
    return differingRanges(ranges)
        .thenCompose(
            differing -> {
              // Two peers that repair one replica then seldom send it the same rows.
              List<List<Integer>> batches =
                  new ArrayList<>(Lists.partition(differing, RANGES_AT_ONCE));
              Collections.rotate(batches, context.random().nextInt(Math.max(1, batches.size())));
              return Steps.each(
                  context.loop(),
                  batches,
                  batch ->
                      differingSegments(Ints.toArray(batch))
                          .thenCompose(
                              segments -> onSegments.apply(segments).thenApply(done -> true)));
            });
  }

  /** Those of {@code segments}, which must be ascending, that differ now. */
  CompletableFuture<List<Integer>> stillDiffering(List<Integer> segments) {
    int[] ranges = segments.stream().mapToInt(Segments::rangeOf).distinct().toArray();
    Set<Integer> earlier = new HashSet<>(segments);
    return ranges.length == 0
        ? completedFuture(segments)
        : differingSegments(ranges)
            .thenApply(now -> now.stream().filter(earlier::contains).toList());
  }

  /** Also brings both sides to the same marks, which must come before any rows move. */
  private CompletableFuture<List<Integer>> differingRanges(int[] ranges) {
    if (ranges.length == 0) {
      return completedFuture(List.of());
    }
    // Before the sum is read, since an audit may end on another thread at any moment.
    context.audited(table, ranges);
    ListDigests.Builder ask =
        ListDigests.newBuilder()
            .setTable(table.id())
            .setSum(ledger.digest(ranges))
            .setMarks(context.within(ledger.standing().marks(), ranges).toMessage());
    if (!Arrays.equals(ranges, shared)) {
      ask.addAllRanges(Ints.asList(ranges));
    }
    return call(Request.newBuilder().setListDigests(ask))
        .thenApply(Reply::getDigests)
        .thenCompose(
            theirs ->
                context
                    .adopt(
                        table.id(),
                        adoptable == null
                            ? Marks.of(theirs.getMarks())
                            : adoptable.min(Marks.of(theirs.getMarks())))
                    .thenApply(adopted -> theirs))
        .thenApply(
            theirs ->
                IntStream.range(0, theirs.getDigestsCount())
                    .filter(i -> theirs.getDigests(i) != ledger.digest(ranges[i]))
                    .mapToObj(i -> ranges[i])
                    .toList());
  }

  private CompletableFuture<List<Integer>> differingSegments(int[] ranges) {
    Sketches mine = new Sketches(ledger.ranges(), ranges, ledger::segmentDigests);
    ListDigests.Builder ask =
        ListDigests.newBuilder()
            .setTable(table.id())
            .addAllRanges(Ints.asList(ranges))
            .setSketches(mine.toBytes());
    return call(Request.newBuilder().setListDigests(ask))
        .thenApply(reply -> mine.differing(reply.getDigests()));
  }
}
