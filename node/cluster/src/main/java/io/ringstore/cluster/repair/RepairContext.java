package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.cluster.member.Membership;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.row.Marks;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.time.ClusterClock;
import io.ringstore.routing.time.Loop;
import io.ringstore.storage.Standing;
import io.ringstore.storage.Store;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * What every part of repair works with. It is all used on the control loop, on which the futures
 * from here complete.
 *
 * @param onOutdated called when a peer's marks prove that this disk is an old copy
 */
public record RepairContext(
    Messenger messenger,
    Membership membership,
    Store store,
    ClusterClock clock,
    RandomGenerator random,
    Traffic traffic,
    Runnable onOutdated) {
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(10);

  Loop loop() {
    return messenger.loop();
  }

  Metadata metadata() {
    return membership.metadata();
  }

  int self() {
    return membership.self();
  }

  String nameOf(int member) {
    return metadata().member(member).getName();
  }

  /** Fails with {@link Interrupted} unless the member does what is asked. */
  CompletableFuture<Reply> call(int member, Request.Builder request) {
    if (!membership.isAlive(member)) {
      return CompletableFuture.failedFuture(new Interrupted(nameOf(member), Verdict.UNSENT));
    }
    return messenger
        .call(member, request, CALL_TIMEOUT)
        .thenApply(reply -> require(member, reply.getVerdict(), reply));
  }

  /** Gives {@code value} if the verdict is DONE, and otherwise throws {@link Interrupted}. */
  <T> T require(int member, Verdict verdict, T value) {
    if (verdict != Verdict.DONE) {
      throw new Interrupted(nameOf(member), verdict);
    }
    return value;
  }

  /** Runs a read that may wait for the disk. */
  <T> CompletableFuture<T> read(Supplier<T> read) {
    return back(CompletableFuture.supplyAsync(read, store.threads().background()));
  }

  /** Brings a future from another thread back to the control loop, whether it succeeds or fails. */
  <T> CompletableFuture<T> back(CompletableFuture<T> elsewhere) {
    return elsewhere.whenCompleteAsync((result, error) -> {}, loop());
  }

  /** Adopts any marks that are ahead of this replica's. Fails if its disk proves to be outdated. */
  CompletableFuture<Boolean> adopt(int table, Marks marks) {
    if (!marks.exceeds(store.ledger(table).standing().marks())) {
      return completedFuture(true);
    }
    return back(store.purge(table, marks))
        .thenApply(
            adopted -> {
              if (!adopted) {
                onOutdated.run();
              }
              return require(self(), adopted ? Verdict.DONE : Verdict.NOT_SERVING, true);
            });
  }

  /** {@code times} on some ranges, which must be ascending, and nothing elsewhere. */
  Marks within(Marks times, int[] ranges) {
    return times.isEmpty() ? times : times.min(marks(ranges, Long.MAX_VALUE));
  }

  Marks marks(int[] ranges, long micros) {
    return Marks.of(Arrays.stream(ranges).mapToObj(metadata().ranges()::get).toList(), micros);
  }

  /** Those of some ranges that this replica has lost. */
  int[] lostAmong(TableSchema table, int[] ranges) {
    Standing standing = store.ledger(table.id()).standing();
    return standing.lost().isEmpty()
        ? new int[0]
        : Arrays.stream(ranges)
            .filter(range -> standing.isLost(metadata().ranges().get(range)))
            .toArray();
  }
}
