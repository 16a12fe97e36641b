package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.cluster.member.Membership;
import io.ringstore.cluster.replica.Admission;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.row.Marks;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.time.ClusterClock;
import io.ringstore.routing.time.Loop;
import io.ringstore.storage.Ledger;
import io.ringstore.storage.Standing;
import io.ringstore.storage.Store;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What every part of repair works with. It is all used on the control loop, on which the futures
 * from here complete.
 *
 * @param onOutdated called when a peer's marks prove that this disk is an old copy
 * @param pin the metadata of a {@link #pinned} context; null in one that follows the latest
 */
public record RepairContext(
    Messenger messenger,
    Membership membership,
    Store store,
    ClusterClock clock,
    RandomGenerator random,
    Traffic traffic,
    Runnable onOutdated,
    @Nullable Metadata pin) {
  private static final Logger log = LoggerFactory.getLogger(RepairContext.class);
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(10);

  Loop loop() {
    return messenger.loop();
  }

  /**
   * A context for one job, which sees today's metadata to its end. Range numbers mean something
   * only under one placement, so its requests are refused, here and by peers, once that changes.
   */
  RepairContext pinned() {
    return new RepairContext(
        messenger, membership, store, clock, random, traffic, onOutdated, membership.metadata());
  }

  Metadata metadata() {
    return pin != null ? pin : membership.metadata();
  }

  /** Throws {@link Interrupted} if the ring has been cut anew since this context was pinned. */
  Ledger ledger(TableSchema table) {
    Ledger ledger = store.ledger(table.id());
    return require(
        self(), ledger.ranges().equals(metadata().ranges()) ? Verdict.DONE : Verdict.STALE, ledger);
  }

  /** The ledger, unless the digests of some ranges cannot be compared yet. */
  @CanIgnoreReturnValue
  Ledger audited(TableSchema table, int[] ranges) {
    Ledger ledger = ledger(table);
    return require(self(), ledger.isAudited(ranges) ? Verdict.DONE : Verdict.BEHIND, ledger);
  }

  /**
   * Runs background work that is tried again later anyway. It never fails, and logs only surprises.
   */
  CompletableFuture<Boolean> forgiving(Supplier<? extends CompletableFuture<?>> work) {
    if (store.hasFailed()) {
      return completedFuture(false);
    }
    return completedFuture(work)
        .thenCompose(each -> each.get().thenApply(done -> true))
        .exceptionally(
            error -> {
              if (Interrupted.behind(error) == null && !store.hasFailed()) {
                log.error("Background work failed, and will be tried again", error);
              }
              return false;
            });
  }

  int self() {
    return membership.self();
  }

  String nameOf(int member) {
    return metadata().nameOf(member);
  }

  /** Fails with {@link Interrupted} unless the member does what is asked. */
  CompletableFuture<Reply> call(int member, Request.Builder request) {
    if (membership.metadata().state().getPlacementEpoch()
        != metadata().state().getPlacementEpoch()) {
      return CompletableFuture.failedFuture(new Interrupted(nameOf(self()), Verdict.STALE));
    }
    if (!membership.isAlive(member)) {
      return CompletableFuture.failedFuture(new Interrupted(nameOf(member), Verdict.UNSENT));
    }
    return messenger
        .call(member, request.setEpoch(metadata().epoch()), CALL_TIMEOUT)
        .thenApply(reply -> require(member, reply.getVerdict(), reply));
  }

  /** Gives {@code value} if the verdict is DONE, and otherwise throws {@link Interrupted}. */
  @CanIgnoreReturnValue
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
    TableSchema schema = metadata().findTable(table);
    if (schema != null
        && Admission.isPending(metadata(), store, table)
        && !within(marks, metadata().shift(schema).gainedBy(self())).isEmpty()) {
      return CompletableFuture.failedFuture(new Interrupted(nameOf(self()), Verdict.BEHIND));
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
    return times.isEmpty() ? times : times.min(metadata().ranges().marks(ranges, Long.MAX_VALUE));
  }

  /**
   * This replica's seals. Where it has lost a range they may be lost too, and the latest time that
   * it could have sealed stands in.
   */
  Marks seals(TableSchema table) {
    Marks stored = ledger(table).standing().seals();
    int[] lost = lost(table);
    if (lost.length == 0) {
      return stored;
    }
    long now = clock.confirmedNow(metadata());
    require(self(), now == 0 ? Verdict.BEHIND : Verdict.DONE, now);
    return stored.max(metadata().ranges().marks(lost, now - Limits.CLOCK_BOUND_MICROS));
  }

  /** All ranges that this replica has lost, ascending, whether or not they are still its own. */
  int[] lost(TableSchema table) {
    return store.ledger(table.id()).standing().lost().isEmpty()
        ? new int[0]
        : lostAmong(table, IntStream.range(0, metadata().ranges().size()).toArray());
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
