package io.ringstore.cluster.backup;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import io.ringstore.model.backup.RowBlock;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Shift;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RangeDeletes;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Copy;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.peer.Replies;
import io.ringstore.routing.quorum.Quorum;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Reason;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Stores one block in a hidden table. Its steps run one after another, on two threads. */
final class BlockLoader {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /**
   * Rows go as copies, since their stamps are old and a seal would refuse them as writes. Nothing
   * in a hidden table has ever been deleted, so no mark is a reason to refuse them either.
   */
  private static final Marks ANY_MARK = Marks.of(List.of(TokenRange.ALL), Long.MAX_VALUE);

  private final Messenger messenger;
  private final Metadata metadata;
  private final TableSchema table;
  private final long nowMicros;
  private final NavigableSet<Integer> ranges = new TreeSet<>();
  private final Map<Integer, Copy> copies = new TreeMap<>();
  private final Map<Integer, Verdict> verdicts = new TreeMap<>();
  private long newestMicros;
  private int rowCount;

  BlockLoader(Messenger messenger, Metadata metadata, TableSchema table, long nowMicros) {
    this.messenger = messenger;
    this.metadata = metadata;
    this.table = table;
    this.nowMicros = nowMicros;
  }

  /** Gives the block's count of rows. It tries nothing twice: after a refusal, the caller may. */
  CompletableFuture<Integer> load(ByteString block, Executor background) {
    return CompletableFuture.runAsync(() -> divide(RowBlock.decode(table, block)), background)
        .thenComposeAsync(divided -> outwaitClocks(), messenger.loop())
        .thenCompose(waited -> send())
        .thenRun(this::requireQuorums)
        .thenApply(stored -> rowCount);
  }

  private void divide(List<KeyedRow> rows) {
    rowCount = rows.size();
    Shift shift = metadata.shift(table);
    Map<Integer, List<KeyedRow>> byMember = new TreeMap<>();
    List<List<KeyedRow>> takers = List.of();
    for (KeyedRow given : rows) {
      KeyedRow row = RowBlock.live(given, Integer.MAX_VALUE, nowMicros - Limits.CLOCK_BOUND_MICROS);
      if (row == null) {
        continue;
      }
      int range = metadata.ranges().indexOf(row.key().token());
      if (ranges.add(range)) {
        takers =
            IntStream.concat(IntStream.of(shift.before().replicas(range)), shift.gainers(range))
                .mapToObj(member -> byMember.computeIfAbsent(member, none -> new ArrayList<>()))
                .toList();
      }
      takers.forEach(taken -> taken.add(row));
      for (int i = 0; i < row.row().cellCount(); i++) {
        newestMicros = Math.max(newestMicros, row.row().cell(i).version().deleteDue());
      }
    }
    byMember.forEach(
        (member, own) -> copies.put(member, new RowSet(own, RangeDeletes.NONE).toCopy(ANY_MARK)));
  }

  /** A cell that is ahead of any node's clock would hide the writes that follow the restore. */
  private CompletableFuture<Boolean> outwaitClocks() {
    long aheadMicros = newestMicros - nowMicros;
    if (aheadMicros > 2 * Limits.CLOCK_BOUND_MICROS) {
      throw new Refusal(
          Reason.STAMP_OUT_OF_RANGE,
          "%s has a cell written at %s, but this cluster's time is only %s; fix its clocks, or wait",
          table.name(),
          Instant.EPOCH.plus(Duration.of(newestMicros, ChronoUnit.MICROS)),
          Instant.EPOCH.plus(Duration.of(nowMicros, ChronoUnit.MICROS)));
    }
    long waitMicros = aheadMicros + Limits.CLOCK_BOUND_MICROS;
    return waitMicros <= 0 ? completedFuture(true) : messenger.loop().pause(waitMicros * 1000);
  }

  /** Waits for every live replica, so that the slowest sets the pace and none needs repair. */
  private CompletableFuture<Void> send() {
    List<CompletableFuture<?>> calls = new ArrayList<>();
    copies.forEach(
        (member, copy) -> {
          verdicts.put(member, Verdict.UNSENT);
          if (messenger.view().isAlive(member)) {
            Request.Builder request = Request.newBuilder().setEpoch(metadata.epoch()).setCopy(copy);
            calls.add(
                messenger
                    .call(member, request, TIMEOUT)
                    .thenApply(Reply::getVerdict)
                    .thenAccept(verdict -> verdicts.put(member, verdict)));
          }
        });
    return CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new));
  }

  /** In each data centre, so that a local quorum never finds the table half full. */
  private void requireQuorums() {
    int self = messenger.view().self();
    for (int range : ranges) {
      Quorum quorum =
          Quorum.forWrite(Consistency.EACH_QUORUM, metadata.shift(table), range, metadata, self);
      if (quorum.slack(member -> verdicts.get(member) == Verdict.DONE) < 0) {
        throw new Refusal(
            Reason.NOT_ENOUGH_REPLICAS,
            "a restore needs a quorum in every data centre, but %s",
            shortfall());
      }
    }
    if (verdicts.containsValue(Verdict.BUSY)) {
      throw new Refusal(Reason.OVERLOADED, "%s", shortfall());
    }
  }

  private String shortfall() {
    return verdicts.entrySet().stream()
        .filter(each -> each.getValue() != Verdict.DONE)
        .map(each -> Replies.describe(metadata.nameOf(each.getKey()), each.getValue()))
        .collect(Collectors.joining("; "));
  }
}
