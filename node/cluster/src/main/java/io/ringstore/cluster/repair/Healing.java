package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.cluster.member.Routine;
import io.ringstore.cluster.metadata.Commits;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Survey;
import io.ringstore.peer.v1.SurveyResult;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.peer.Replies;
import io.ringstore.routing.time.Loop;
import io.ringstore.storage.Sweeper;
import io.ringstore.v1.CheckRequest;
import io.ringstore.v1.CheckResponse;
import io.ringstore.v1.HealingStatus;
import io.ringstore.v1.Member;
import io.ringstore.v1.RepairRequest;
import io.ringstore.v1.RepairResponse;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs all of a node's repair, purging and sweeping, and answers for it. The control loop owns it.
 */
public final class Healing {
  private static final int REST_FACTOR = 6;

  /** Keeps the rate of comparisons level in a large cluster. */
  private static final long PEER_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private static final long UPKEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** A survey's call ends when its link breaks; this only bounds one that hangs. */
  private static final Duration SURVEY_TIMEOUT = Duration.ofDays(1);

  private final RepairContext context;
  private final Messenger control;
  private final Hints hints;
  private final Duration interval;
  private final Progress progress = new Progress();
  private final Pace pace;
  private final AntiEntropy antiEntropy;
  private final Purger purger;
  private final Rebuilder rebuilder;

  /**
   * Surveys go through {@code control}, whose heartbeats keep a link open for as long as they take.
   */
  public Healing(
      RepairContext context,
      Messenger control,
      Commits commits,
      Hints hints,
      Duration interval,
      Duration purgeDelay) {
    this.context = context;
    this.control = control;
    this.hints = hints;
    this.interval = interval;
    pace = new Pace(context.loop(), context.traffic()::isBusy, REST_FACTOR, () -> 0);
    antiEntropy = new AntiEntropy(context, pace, progress);
    rebuilder = new Rebuilder(context, commits);
    purger = new Purger(context, purgeDelay, pace, progress);
  }

  public void start() {
    Loop loop = context.loop();
    Sweeper sweeper = context.store().newSweeper();
    HintDelivery delivery = new HintDelivery(context, hints, pace);
    forever(UPKEEP_NANOS, () -> completedFuture(context.traffic()).thenAccept(Traffic::poll));
    forever(
        interval.toNanos(),
        () ->
            each(
                antiEntropy.fellows().stream().filter(peer -> peer > context.self()).toList(),
                peer ->
                    antiEntropy.visit(peer).thenCompose(visited -> loop.pause(PEER_GAP_NANOS))));
    forever(
        UPKEEP_NANOS,
        () ->
            each(
                context.metadata().tables(),
                table ->
                    rebuilder
                        .rebuild(table, false, pace, progress)
                        .thenCompose(rebuilt -> purger.purge(table))));
    forever(
        UPKEEP_NANOS,
        () -> Steps.repeat(loop, () -> pace.step(() -> context.back(sweeper.step(expired())))));
    forever(UPKEEP_NANOS, () -> each(hints.members(), delivery::deliverTo));
  }

  public CompletableFuture<Reply.Builder> answer(int from, Request request) {
    return switch (request.getKindCase()) {
      case SUMMARIZE ->
          completedFuture(
              Replies.done(request).setSummary(antiEntropy.answer(from, request.getSummarize())));
      case SURVEY ->
          new Surveyor(context, rebuilder, request.getSurvey())
              .run()
              .thenApply(Replies.done(request)::setSurvey);
      default -> new Responder(context.pinned()).answer(from, request);
    };
  }

  public HealingStatus report(List<TableSchema> tables) {
    return HealingStatus.newBuilder()
        .setAgreedMillisAgo(antiEntropy.agreedMillisAgo())
        .setPendingHints(hints.count())
        .addAllPurgeHeldBy(
            tables.stream()
                .flatMapToInt(purger::heldUpBy)
                .distinct()
                .sorted()
                .mapToObj(context::nameOf)
                .toList())
        .setRebuildingRanges(tables.stream().mapToLong(table -> rebuilder.lost(table).length).sum())
        .setRowsRepaired(progress.rowsCopied)
        .build();
  }

  public CompletableFuture<RepairResponse> repair(RepairRequest request) {
    return survey(
            request.getScope(), Survey.newBuilder().setAcceptDataLoss(request.getAcceptDataLoss()))
        .thenApply(
            result ->
                RepairResponse.newBuilder()
                    .setRowsRead(result.getRowsRead())
                    .setRowsCopied(result.getRowsCopied())
                    .setBytesSent(result.getBytesSent())
                    .addAllProblems(result.getProblemsList())
                    .build());
  }

  public CompletableFuture<CheckResponse> check(CheckRequest request) {
    return survey(request.getScope(), Survey.newBuilder().setCheck(true))
        .thenApply(
            result ->
                CheckResponse.newBuilder()
                    .setRowsRead(result.getRowsRead())
                    .addAllProblems(result.getProblemsList())
                    .build());
  }

  /** Has every live member do its part at once, and adds up the results. */
  private CompletableFuture<SurveyResult> survey(String scope, Survey.Builder survey) {
    Progress total = new Progress();
    context.metadata().tablesIn(scope).forEach(table -> survey.addTables(table.id()));
    for (Member member : context.metadata().storageMembers()) {
      if (context.membership().isAlive(member.getNumber())) {
        survey.addMembers(member.getNumber());
      } else {
        total.problem(member.getName() + " is down, so its replicas were left out");
      }
    }
    Request.Builder request = Request.newBuilder().setSurvey(survey);
    return control
        .callLiving(survey.getMembersList(), request, SURVEY_TIMEOUT)
        .thenApply(
            replies -> {
              replies.forEach((member, reply) -> addPart(total, member, reply));
              return total.toMessage();
            });
  }

  private void addPart(Progress total, int member, Reply reply) {
    if (reply.hasSurvey()) {
      total.add(reply.getSurvey());
    } else {
      total.problem(Replies.describe(context.nameOf(member), reply.getVerdict()));
    }
  }

  /**
   * Freeing cannot be undone, so it needs a clock that a peer vouches for, and comes late by the
   * clock bound, when no other node still takes the value for live.
   */
  private long expired() {
    long now = context.clock().confirmedNow(context.metadata());
    return now == 0 ? 0 : now - Limits.CLOCK_BOUND_MICROS;
  }

  /** Runs a step for each item; one that fails does not hold up the rest. */
  private <T> CompletableFuture<Boolean> each(
      Collection<T> items, Function<T, CompletableFuture<Boolean>> step) {
    return Steps.each(context.loop(), items, item -> context.forgiving(() -> step.apply(item)));
  }

  private void forever(long pauseNanos, Supplier<CompletableFuture<?>> round) {
    new Routine(context.loop(), () -> pauseNanos, () -> context.forgiving(round)).start();
  }
}
