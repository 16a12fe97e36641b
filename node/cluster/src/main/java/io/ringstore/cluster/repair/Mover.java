package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import io.ringstore.cluster.member.Routine;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Handover;
import io.ringstore.peer.v1.MoveReport;
import io.ringstore.peer.v1.RunningPlan;
import io.ringstore.storage.Audit;
import io.ringstore.storage.Count;
import io.ringstore.storage.Ledger;
import io.ringstore.v1.NodeProgress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * This node's part in plans: catching up with the old replicas, and handing over what it has lost.
 * It stores no progress. After a crash it starts again, and digests spare it what is done.
 */
public final class Mover {
  private static final long ASLEEP_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long LATER_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long SOON_NANOS = TimeUnit.MILLISECONDS.toNanos(60);
  private static final long THROTTLE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long AUDIT_BYTES = 8 << 20;
  private static final int REST_FACTOR = 2;
  private static final long REST_NANOS_PER_ROW = 2_000;

  private final RepairContext live;
  private final Pace pace;

  private final Set<Integer> copiedTables = new HashSet<>();
  private final Set<Integer> doneTables = new HashSet<>();
  private Progress progress = new Progress();
  private NodeProgress.Builder inPlan = NodeProgress.newBuilder();
  private long plan;
  private long handedOver;
  private String handoverWaitsFor = "";
  private boolean retrySoon;

  // The throttle: bytes that time has paid for, and when that was last worked out.
  private double paidBytes;
  private long paidNanos;

  public Mover(RepairContext context) {
    live = context;
    paidNanos = context.loop().nanoTime();
    pace = new Pace(context.loop(), context.traffic()::isBusy, REST_FACTOR, this::throttle);
  }

  public void start() {
    List<Supplier<CompletableFuture<?>>> rounds =
        List.of(this::audit, this::catchUp, this::handOver);
    for (Supplier<CompletableFuture<?>> round : rounds) {
      Routine routine = new Routine(live.loop(), this::pauseNanos, () -> live.forgiving(round));
      live.membership().onChange(routine::wake);
      routine.wake();
    }
  }

  public MoveReport.Builder report() {
    if (live.store().hasFailed()) {
      handoverWaitsFor = live.nameOf(live.self()) + " has a failed store";
      inPlan.setWaitingFor(handoverWaitsFor);
    }
    return MoveReport.newBuilder()
        .setStoreFailed(live.store().hasFailed())
        .setPlan(plan)
        .setProgress(inPlan.setBytes(progress.bytesSent))
        .setHandedOver(handedOver)
        .setHandoverWaitsFor(handoverWaitsFor);
  }

  /** A new epoch wakes it, so it can sleep while there is no plan and nothing to hand over. */
  private long pauseNanos() {
    ClusterState state = live.metadata().state();
    return !state.hasPlan() && !state.containsHandovers(live.self())
        ? ASLEEP_NANOS
        : retrySoon ? SOON_NANOS : LATER_NANOS;
  }

  /** Adds up the ranges whose bounds have changed. Nothing can be compared in them until then. */
  private CompletableFuture<?> audit() {
    return Steps.each(
        live.loop(),
        live.metadata().tables(),
        table -> {
          Ledger ledger = live.store().ledger(table.id());
          return Steps.each(
              live.loop(),
              auditSteps(ledger),
              ranges ->
                  live.back(live.store().audit(ledger, Ints.toArray(ranges)))
                      .thenCompose(this::restAfter));
        });
  }

  /** The ranges to add up, with small ones taken together. */
  private static List<List<Integer>> auditSteps(Ledger ledger) {
    List<List<Integer>> steps = new ArrayList<>();
    long bytes = AUDIT_BYTES;
    for (int range : ledger.unaudited()) {
      if (bytes >= AUDIT_BYTES) {
        steps.add(new ArrayList<>());
        bytes = 0;
      }
      Iterables.getLast(steps).add(range);
      bytes += ledger.count(Count.BYTES, range);
    }
    return steps;
  }

  /** By rows rather than by time: on a busy node, a small range's audit mostly waits in queues. */
  private CompletableFuture<Boolean> restAfter(Audit audit) {
    return live.traffic().isBusy()
        ? live.loop().pause(audit.entries() * REST_NANOS_PER_ROW)
        : completedFuture(true);
  }

  private CompletableFuture<?> catchUp() {
    RepairContext context = live.pinned();
    RunningPlan running = context.metadata().state().getPlan();
    if (running.getId() != plan) {
      plan = running.getId();
      progress = new Progress();
      paidBytes = 0;
      inPlan = NodeProgress.newBuilder();
      copiedTables.clear();
      doneTables.clear();
    }
    if (plan == 0 || inPlan.getDone()) {
      return completedFuture(true);
    }
    Map<Integer, CatchUp> tables = new TreeMap<>();
    context.metadata().tables().stream()
        .filter(table -> table.id() <= running.getLastTableId())
        .forEach(table -> tables.put(table.id(), new CatchUp(context, table)));
    inPlan.setRanges(tables.values().stream().mapToLong(CatchUp::gainedRanges).sum());
    inPlan.setRangesCopied(
        tables.entrySet().stream()
            .filter(table -> copiedTables.contains(table.getKey()))
            .mapToLong(table -> table.getValue().gainedRanges())
            .sum());
    CompletableFuture<Boolean> work =
        Steps.each(live.loop(), tables.values(), CatchUp::admit)
            .thenCompose(
                admitted ->
                    once(
                        tables,
                        copiedTables,
                        table ->
                            table.copy(
                                pace,
                                progress,
                                ranges ->
                                    inPlan.setRangesCopied(inPlan.getRangesCopied() + ranges))))
            .thenCompose(copied -> once(tables, doneTables, table -> table.repair(pace, progress)));
    return noting(work, inPlan::setWaitingFor)
        .thenRun(() -> inPlan.setDone(true).setRangesCopied(inPlan.getRanges()));
  }

  private CompletableFuture<Boolean> once(
      Map<Integer, CatchUp> tables,
      Set<Integer> done,
      Function<CatchUp, CompletableFuture<Boolean>> step) {
    return Steps.each(
        live.loop(),
        tables.entrySet(),
        table ->
            done.contains(table.getKey())
                ? completedFuture(true)
                : step.apply(table.getValue()).thenApply(stepped -> done.add(table.getKey())));
  }

  private CompletableFuture<?> handOver() {
    RepairContext context = live.pinned();
    Handover owed = context.metadata().state().getHandoversMap().get(live.self());
    if (owed == null || owed.getEpoch() == handedOver) {
      return completedFuture(true);
    }
    CompletableFuture<Boolean> work =
        Steps.each(
            live.loop(),
            context.metadata().tables(),
            table -> HandOver.run(context, table, owed, pace));
    return noting(work, reason -> handoverWaitsFor = reason)
        .thenRun(() -> handedOver = owed.getEpoch());
  }

  private CompletableFuture<Boolean> noting(
      CompletableFuture<Boolean> work, Consumer<String> waitingFor) {
    return work.whenComplete(
        (done, error) -> {
          Interrupted interrupted = error == null ? null : Interrupted.behind(error);
          retrySoon = interrupted != null && interrupted.mayPass();
          waitingFor.accept(interrupted == null || retrySoon ? "" : interrupted.getMessage());
        });
  }

  /**
   * How long to wait before asking again; 0 once the bytes so far are paid for at the present rate.
   */
  private long throttle() {
    long rate = live.metadata().state().getStreamBytesPerSecond();
    long now = live.loop().nanoTime();
    double earned = rate * (Math.min(now - paidNanos, 2 * THROTTLE_NANOS) / 1e9);
    paidBytes =
        rate == 0 || !live.metadata().state().hasPlan()
            ? progress.bytesSent
            : Math.min(paidBytes + earned, (double) progress.bytesSent);
    paidNanos = now;
    return paidBytes >= progress.bytesSent
        ? 0
        : Math.min(THROTTLE_NANOS, 1 + (long) ((progress.bytesSent - paidBytes) * 1e9 / rate));
  }
}
