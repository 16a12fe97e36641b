package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.cluster.member.Futures;
import io.ringstore.model.key.Key;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Read;
import io.ringstore.routing.quorum.Found;
import io.ringstore.routing.quorum.Miss;
import io.ringstore.routing.quorum.Patience;
import io.ringstore.routing.quorum.Quorum;
import io.ringstore.routing.quorum.ReadRound;
import io.ringstore.v1.Consistency;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Delivers a hint by reading its row from all live replicas, which writes the current state back to
 * any that lack it. A hint whose delivery fails is dropped.
 */
final class HintDelivery {
  private static final int AT_ONCE = 128;
  private static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final RepairContext context;
  private final Hints hints;
  private final Pace pace;
  private final Patience patience = new Patience();

  HintDelivery(RepairContext context, Hints hints, Pace pace) {
    this.context = context;
    this.hints = hints;
    this.pace = pace;
  }

  CompletableFuture<Boolean> deliverTo(int member) {
    return Steps.repeat(
        context.loop(),
        () -> {
          // A removed member's hints are still worth a read: its successor may lack the rows too.
          boolean due = context.membership().isAlive(member) || context.metadata().shutsOut(member);
          List<Key> keys = due ? hints.take(member, AT_ONCE) : List.of();
          return keys.isEmpty() ? completedFuture(false) : pace.step(() -> deliverAll(keys));
        });
  }

  private CompletableFuture<Boolean> deliverAll(List<Key> keys) {
    List<CompletableFuture<Boolean>> reads = keys.stream().map(this::deliver).toList();
    return Futures.allAsList(reads).thenApply(delivered -> true);
  }

  private CompletableFuture<Boolean> deliver(Key key) {
    Metadata metadata = context.metadata();
    TableSchema table = metadata.findTable(key.table());
    int[] alive =
        table == null
            ? new int[0]
            : Arrays.stream(metadata.replicas(table, key.token()))
                .filter(context.membership()::isAlive)
                .toArray();
    if (alive.length < 2) {
      return completedFuture(false);
    }
    CompletableFuture<Boolean> delivered = new CompletableFuture<>();
    ReadRound.Listener listener =
        new ReadRound.Listener() {
          @Override
          public void onFound(Found found) {
            delivered.complete(true);
          }

          @Override
          public void onMissed(Miss miss) {
            delivered.complete(false);
          }
        };
    Quorum all = Quorum.of(Consistency.ALL, alive, metadata, context.self());
    Read read = Read.newBuilder().setFrom(key.toByteString()).build();
    new ReadRound(
            context.messenger(),
            all,
            read,
            metadata.epoch(),
            patience,
            context.loop().nanoTime() + TIMEOUT_NANOS,
            listener)
        .start();
    return delivered;
  }
}
