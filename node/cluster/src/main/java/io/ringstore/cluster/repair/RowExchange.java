package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.Key;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RangeDelete;
import io.ringstore.model.row.RangeDeletes;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Differences;
import io.ringstore.peer.v1.Exchange;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.storage.Change;
import io.ringstore.storage.StoredPage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Finds the rows in which two replicas differ within some segments: it offers the hashes of its
 * own, and the peer answers with the rows that were not offered and the hashes that it lacks.
 */
final class RowExchange {
  private static final int PARTS_AT_ONCE = 256;

  /** Rows with the marks that their replica knew before it read them. */
  record Copies(RowSet rows, Marks marks) {}

  /** What to do about one step's differences. */
  interface Settlement {
    CompletableFuture<?> settle(Copies onlyTheirs, Copies onlyMine);
  }

  /** Which way rows are copied, as the leading replica sees it. */
  enum Direction {
    PULL,
    PUSH,
    BOTH
  }

  private record Offered(SegmentPart part, StoredPage page) {}

  private final Comparison comparison;
  private final RepairContext context;
  private final Metadata metadata;
  private final TableSchema table;
  private final Direction direction;
  private final Settlement settlement;
  private final ArrayDeque<SegmentPart> parts = new ArrayDeque<>();

  /** Halved when the peer answers only some offers, so that few rows are read in vain. */
  private int partsAtOnce = PARTS_AT_ONCE;

  private RowExchange(Comparison comparison, Direction direction, Settlement settlement) {
    this.direction = direction;
    this.comparison = comparison;
    this.context = comparison.context;
    this.metadata = context.metadata();
    this.table = comparison.table;
    this.settlement = settlement;
  }

  /** Copies what differs. */
  static CompletableFuture<Boolean> copy(
      Comparison comparison, List<Integer> segments, Pace pace, Direction direction) {
    return run(
        new RowExchange(comparison, direction, copying(comparison, direction != Direction.PULL)),
        segments,
        pace);
  }

  /** Shows what differs to {@code settlement}, and copies nothing. */
  static CompletableFuture<Boolean> inspect(
      Comparison comparison, List<Integer> segments, Pace pace, Settlement settlement) {
    return run(new RowExchange(comparison, Direction.BOTH, settlement), segments, pace);
  }

  private static CompletableFuture<Boolean> run(
      RowExchange exchange, List<Integer> segments, Pace pace) {
    exchange.parts.addAll(SegmentPart.of(exchange.metadata, exchange.table, segments));
    return Steps.repeat(
        exchange.context.loop(),
        () -> exchange.parts.isEmpty() ? completedFuture(false) : pace.step(exchange::step));
  }

  /** Stores the peer's rows here and, if {@code push}, this replica's there. */
  private static Settlement copying(Comparison comparison, boolean push) {
    RepairContext context = comparison.context;
    return (theirs, mine) -> {
      comparison.progress.rowsCopied +=
          theirs.rows.hashes().length + (push ? (long) mine.rows.hashes().length : 0);
      CompletableFuture<Boolean> pulled =
          context
              .store()
              .apply(
                  theirs.rows,
                  new Change.Copied(theirs.marks),
                  context.metadata().epoch(),
                  context.loop())
              .thenApply(verdict -> context.require(context.self(), verdict, true));
      if (!push || mine.rows.isEmpty()) {
        return pulled;
      }

      return CompletableFuture.allOf(
          pulled, comparison.call(Request.newBuilder().setCopy(mine.rows.toCopy(mine.marks))));
    };
  }

  private CompletableFuture<Boolean> step() {
    List<SegmentPart> next = parts.stream().limit(partsAtOnce).toList();
    return context
        .read(() -> readSome(next))
        .thenCompose(
            offered -> {
              Exchange.Builder exchange =
                  Exchange.newBuilder()
                      .setTable(table.id())
                      .setOfferOnly(direction == Direction.PUSH);
              for (Offered each : offered) {
                exchange.addOffers(each.part.offer(metadata, table, each.page));
                comparison.progress.rowsRead += each.page.rows().rows().size();
              }
              return comparison
                  .call(Request.newBuilder().setExchange(exchange))
                  .thenCompose(reply -> settle(offered, reply.getDifferences()));
            });
  }

  private List<Offered> readSome(List<SegmentPart> next) {
    List<Offered> offered = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < next.size() && bytes < Limits.PAGE_BYTES; i++) {
      StoredPage page = next.get(i).read(context.store(), table);
      offered.add(new Offered(next.get(i), page));
      // Only the last may be cut, which keeps the parts, and so the copies, in key order.
      bytes += page.cut() != null ? Limits.PAGE_BYTES : page.rows().size();
    }
    return offered;
  }

  private CompletableFuture<Boolean> settle(List<Offered> offered, Differences differences) {
    int answered = differences.getDifferencesCount();
    partsAtOnce = answered < offered.size() ? answered : Math.min(2 * partsAtOnce, PARTS_AT_ONCE);
    List<Copies> theirs = new ArrayList<>();
    List<Copies> mine = new ArrayList<>();
    List<SegmentPart> unfinished = new ArrayList<>();
    for (int i = 0; i < answered; i++) {
      SegmentPart part = parts.remove();
      StoredPage page = offered.get(i).page;
      Differences.Difference difference = differences.getDifferences(i);
      Key cut = difference.getCut().isEmpty() ? page.cut() : Key.of(difference.getCut());
      long[] hashes = page.rows().hashes();
      Set<Long> lacked =
          difference.getLacksList().stream()
              .map(index -> hashes[index])
              .collect(Collectors.toSet());
      RowSet toSend = page.rows().withHashes(lacked::contains);
      if (cut != null) {
        toSend = toSend.within(part.span().upTo(cut, false));
        unfinished.add(part.from(cut));
      }
      RowSet received = RowSet.of(difference.getRows());
      context.require(
          comparison.peer,
          received.checksum() == difference.getChecksum() ? Verdict.DONE : Verdict.LOST,
          received);
      theirs.add(new Copies(received, Marks.of(difference.getMarks())));
      mine.add(new Copies(toSend, part.own(page.marks())));
    }
    Lists.reverse(unfinished).forEach(parts::addFirst);
    return settlement.settle(join(theirs), join(mine)).thenApply(settled -> true);
  }

  private static Copies join(List<Copies> inKeyOrder) {
    List<KeyedRow> rows = new ArrayList<>();
    List<RangeDelete> deletes = new ArrayList<>();
    Marks marks = Marks.NONE;
    for (Copies copies : inKeyOrder) {
      if (!copies.rows.isEmpty()) {
        rows.addAll(copies.rows.rows());
        deletes.addAll(copies.rows.deletes().pieces());
        marks = marks.max(copies.marks);
      }
    }
    return new Copies(new RowSet(rows, RangeDeletes.of(deletes)), marks);
  }
}
