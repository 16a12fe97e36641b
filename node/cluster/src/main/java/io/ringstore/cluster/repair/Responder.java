package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Differences;
import io.ringstore.peer.v1.Digests;
import io.ringstore.peer.v1.Exchange;
import io.ringstore.peer.v1.ListDigests;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.storage.Ledger;
import io.ringstore.storage.StoredPage;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The passive side of repair and purging: it answers what the leading replica asks. */
final class Responder {
  private final RepairContext context;

  /** For one request, with a pinned context. */
  Responder(RepairContext context) {
    this.context = context;
  }

  CompletableFuture<Reply.Builder> answer(int from, Request request) {
    return switch (request.getKindCase()) {
      case LIST_DIGESTS ->
          forTable(
              request,
              request.getListDigests().getTable(),
              table -> digests(from, table, request.getListDigests()));
      case EXCHANGE ->
          forTable(
              request,
              request.getExchange().getTable(),
              table -> context.read(() -> differences(table, request.getExchange())));
      case FETCH_SEALS ->
          forTable(
              request,
              request.getFetchSeals(),
              table -> completedFuture(done().setSeals(context.seals(table).toMessage())));
      case SEAL ->
          forTable(
              request,
              request.getSeal().getTable(),
              table -> seal(table, Marks.of(request.getSeal().getTimes())));
      case PURGE ->
          forTable(
              request,
              request.getPurge().getTable(),
              table ->
                  context
                      .adopt(table.id(), Marks.of(request.getPurge().getTimes()))
                      .thenApply(adopted -> done()));
      default -> completedFuture(done().setVerdict(Verdict.NOT_SERVING));
    };
  }

  private CompletableFuture<Reply.Builder> forTable(
      Request request, int id, Function<TableSchema, CompletableFuture<Reply.Builder>> answer) {
    Metadata metadata = context.metadata();
    TableSchema table = metadata.findTable(id);
    if (table == null || metadata.outdates(id, request.getEpoch())) {
      return completedFuture(done().setVerdict(Verdict.STALE));
    }
    if (context.store().hasFailed()) {
      return completedFuture(done().setVerdict(Verdict.NOT_SERVING));
    }
    return completedFuture(table)
        .thenCompose(answer)
        .exceptionallyCompose(
            error -> {
              Interrupted interrupted = Interrupted.behind(error);
              return interrupted == null
                  ? CompletableFuture.failedFuture(error)
                  : completedFuture(done().setVerdict(interrupted.verdict()));
            });
  }

  private CompletableFuture<Reply.Builder> digests(int from, TableSchema table, ListDigests ask) {
    int[] ranges =
        ask.getRangesCount() > 0
            ? Ints.toArray(ask.getRangesList())
            : context.metadata().replication(table).sharedBy(context.self(), from);
    Marks theirs = Marks.of(ask.getMarks());
    return context
        .adopt(table.id(), theirs)
        .thenApply(
            adopted -> {
              Ledger ledger = context.audited(table, ranges);
              Digests.Builder digests =
                  Digests.newBuilder().setRebuilding(context.lostAmong(table, ranges).length > 0);
              if (!ask.getSketches().isEmpty()) {
                new Sketches(ledger.ranges(), ranges, ledger::segmentDigests)
                    .answer(ask.getSketches(), digests);
                return done().setDigests(digests);
              }
              if (ask.getSum() != ledger.digest(ranges)) {
                Arrays.stream(ranges).mapToLong(ledger::digest).forEach(digests::addDigests);
              }
              Marks mine = context.within(ledger.standing().marks(), ranges);
              return done()
                  .setDigests(mine.equals(theirs) ? digests : digests.setMarks(mine.toMessage()));
            });
  }

  /** Waits for the disk. */
  private Reply.Builder differences(TableSchema table, Exchange exchange) {
    Differences.Builder differences = Differences.newBuilder();
    long bytesRead = 0;
    for (int i = 0; i < exchange.getOffersCount() && bytesRead < 2L * Limits.PAGE_BYTES; i++) {
      Exchange.Offer offer = exchange.getOffers(i);
      SegmentPart part = SegmentPart.of(context.metadata(), table, offer);
      if (context.store().ledger(table.id()).standing().isLost(TokenRange.of(part.span()))) {
        differences.setRebuilding(true);
      }
      StoredPage page = part.read(context.store(), table);
      long[] offered = Longs.toArray(offer.getHashesList());
      long[] held = page.rows().hashes();
      Arrays.sort(held);
      RowSet extra = exchange.getOfferOnly() ? RowSet.EMPTY : page.rows().without(offered);
      Differences.Difference.Builder difference = differences.addDifferencesBuilder();
      IntStream.range(0, offered.length)
          .filter(index -> Arrays.binarySearch(held, offered[index]) < 0)
          .forEach(difference::addLacks);
      if (!extra.isEmpty()) {
        difference
            .setRows(extra.toMessage())
            .setMarks(part.own(page.marks()).toMessage())
            .setChecksum(extra.checksum());
      }
      if (page.cut() != null) {
        difference.setCut(page.cut().toByteString());
        break;
      }
      bytesRead += page.rows().size();
    }
    // A range that was given up meanwhile may have been read half empty.
    boolean stale =
        context.membership().metadata().outdates(table.id(), context.metadata().epoch());
    return stale ? done().setVerdict(Verdict.STALE) : done().setDifferences(differences);
  }

  /** A seal in the future would refuse good writes, so a leader with a wrong clock gets none. */
  private CompletableFuture<Reply.Builder> seal(TableSchema table, Marks times) {
    if (times.latest() > context.clock().now() - Limits.CLOCK_BOUND_MICROS) {
      return completedFuture(done().setVerdict(Verdict.BEHIND));
    }
    return context
        .back(context.store().seal(table.id(), times))
        .thenApply(stored -> done().setVerdict(stored ? Verdict.DONE : Verdict.NOT_SERVING));
  }

  private static Reply.Builder done() {
    return Reply.newBuilder().setVerdict(Verdict.DONE);
  }
}
