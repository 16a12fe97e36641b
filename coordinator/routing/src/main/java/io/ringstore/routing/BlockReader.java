package io.ringstore.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.model.backup.RowBlock;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Read;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.quorum.Found;
import io.ringstore.routing.quorum.Miss;
import io.ringstore.routing.quorum.Patience;
import io.ringstore.routing.quorum.Quorum;
import io.ringstore.routing.quorum.ReadRound;
import io.ringstore.v1.Column;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.ReadBlockRequest;
import io.ringstore.v1.ReadBlockResponse.Block;
import io.ringstore.v1.ScanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Fills one block of a backup from quorums. Its steps run one after another, on two threads. */
public final class BlockReader {
  private static final long ROUND_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final long ENOUGH_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Messenger messenger;
  private final Executor background;
  private final Patience patience;
  private final Metadata metadata;
  private final TableSchema table;
  private final long nowMicros;
  private final long startNanos;
  private final int lastColumn;
  private final long fingerprint;
  private final List<KeyedRow> rows = new ArrayList<>();
  private KeySpan left;
  private long bytes;

  /** {@code table} has every column of the request's. May throw {@link Refusal}. */
  public BlockReader(
      Messenger messenger,
      Executor background,
      Patience patience,
      Metadata metadata,
      TableSchema table,
      ReadBlockRequest request,
      long nowMicros) {
    this.messenger = messenger;
    this.background = background;
    this.patience = patience;
    this.metadata = metadata;
    this.table = table;
    this.nowMicros = nowMicros;
    startNanos = messenger.loop().nanoTime();
    lastColumn =
        TableSchema.allColumns(request.getTable()).stream().mapToInt(Column::getId).max().orElse(0);
    ScanRequest.Builder scan =
        ScanRequest.newBuilder()
            .setSplitIndex(request.getSplitIndex())
            .setSplitCount(request.getSplitCount());
    List<KeySpan> share = new ScanKeys(scan.build()).spans(table);
    fingerprint = PageToken.fingerprint(share, false, 0);
    left = share.get(0);
    if (!request.getPageToken().isEmpty()) {
      left = left.beyond(PageToken.decode(request.getPageToken(), fingerprint).position(), false);
    }
  }

  /** On the messenger's loop. It tries nothing twice: after a {@link Refusal}, the caller may. */
  public CompletableFuture<Block> read() {
    CompletableFuture<Block> block = new CompletableFuture<>();
    readMore(block);
    return block;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Its outcome goes to `block`.
  private void readMore(CompletableFuture<Block> block) {
    if (left.isEmpty()
        || bytes >= Limits.PAGE_BYTES / 2
        || messenger.loop().nanoTime() - startNanos > ENOUGH_NANOS) {
      block.completeAsync(this::toBlock, background);
      return;
    }
    KeySpan span = metadata.withSameReplicas(table, left);
    completedFuture(span)
        .thenCompose(this::round)
        .thenAcceptAsync(found -> take(found, span), background)
        .whenCompleteAsync(
            (taken, error) -> {
              if (error == null) {
                readMore(block);
              } else {
                block.completeExceptionally(error);
              }
            },
            messenger.loop());
  }

  private CompletableFuture<Found> round(KeySpan span) {
    long token = span.from().token();
    Quorum quorum =
        table.isLinearizable()
            ? Quorum.ofLinearizable(table, token, metadata)
            : Quorum.forRead(
                Consistency.QUORUM,
                metadata.shift(table),
                metadata.ranges().indexOf(token),
                metadata,
                messenger.view().self());
    Read read =
        Read.newBuilder()
            .setFrom(span.from().toByteString())
            .setTo(span.to().toByteString())
            .setRowLimit(Limits.PAGE_ROWS)
            .setNowMicros(nowMicros)
            .build();
    CompletableFuture<Found> result = new CompletableFuture<>();
    ReadRound.Listener listener =
        new ReadRound.Listener() {
          @Override
          public void onFound(Found found) {
            result.complete(found);
          }

          @Override
          public void onMissed(Miss miss) {
            result.completeExceptionally(new Refusal(miss.failure()));
          }
        };
    long deadline = messenger.loop().nanoTime() + ROUND_NANOS;
    new ReadRound(messenger, quorum, read, metadata.epoch(), patience, deadline, listener).start();
    return result;
  }

  private void take(Found found, KeySpan span) {
    Key reached = found.cut() != null ? found.cut() : span.to();
    for (KeyedRow stored : found.rows().rows()) {
      KeyedRow row = RowBlock.live(stored, lastColumn, nowMicros);
      if (row == null) {
        continue;
      }
      bytes += RowBlock.sizeOf(row);
      if (!rows.isEmpty() && bytes > RowBlock.SHARED_BYTES) {
        reached = row.key();
        break;
      }
      // Better no backup than one that cannot be restored.
      Limits.check("a row", bytes, RowBlock.MOST_BYTES, "bytes");
      rows.add(row);
    }
    left = left.beyond(reached, false);
  }

  private Block toBlock() {
    Block.Builder block =
        Block.newBuilder().setRows(RowBlock.encode(rows)).setRowCount(rows.size());
    if (!left.isEmpty()) {
      block.setNextPageToken(new PageToken(left.from(), Long.MAX_VALUE).encode(fingerprint));
    }
    return block.build();
  }
}
