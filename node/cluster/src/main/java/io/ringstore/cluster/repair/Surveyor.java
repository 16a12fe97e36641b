package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Throwables;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Replication;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Survey;
import io.ringstore.peer.v1.SurveyResult;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** One node's part in a repair or a check that an operator asked for. It runs at full speed. */
final class Surveyor {
  private static final int ATTEMPTS = 5;
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final RepairContext live;

  private final Rebuilder rebuilder;
  private final Survey survey;
  private final Pace pace;
  private final Progress progress = new Progress();

  Surveyor(RepairContext context, Rebuilder rebuilder, Survey survey) {
    this.live = context;

    this.rebuilder = rebuilder;
    this.survey = survey;
    this.pace = Pace.fullSpeed(context.loop());
  }

  CompletableFuture<SurveyResult> run() {
    CompletableFuture<Boolean> files =
        survey.getCheck()
            ? reporting(() -> live.back(live.store().verifyFiles()), ATTEMPTS)
            : completedFuture(true);
    return files
        .thenCompose(
            verified ->
                Steps.each(
                    live.loop(),
                    survey.getTablesList(),
                    id ->
                        reporting(
                            () -> rebuild(id).thenCompose(rebuilt -> survey(live.pinned(), id)),
                            ATTEMPTS)))
        .thenApply(done -> progress.toMessage());
  }

  private CompletableFuture<Boolean> rebuild(int id) {
    TableSchema table = live.metadata().findTable(id);
    return table == null || survey.getCheck()
        ? completedFuture(false)
        : rebuilder.rebuild(table, survey.getAcceptDataLoss(), pace, progress);
  }

  private CompletableFuture<Boolean> survey(RepairContext context, int id) {
    Metadata metadata = context.metadata();
    TableSchema table = metadata.findTable(id);
    if (table == null) {
      return completedFuture(true);
    }
    Replication replication = metadata.replication(table);
    int[] held = replication.rangesOf(context.self());
    // The live replica with the lowest number leads, so a small cluster needs few comparisons.
    int[] led =
        Arrays.stream(held)
            .filter(
                range ->
                    Arrays.stream(replication.replicas(range))
                        .noneMatch(
                            member ->
                                member < context.self()
                                    && survey.getMembersList().contains(member)))
            .toArray();
    List<Integer> peers =
        Agreement.fellows(context, table, led).stream()
            .filter(survey.getMembersList()::contains)
            .toList();
    noteLost(context, table);
    return survey.getCheck()
        ? new Check(context, table, pace, progress).run(held, led, peers)
        : Agreement.reach(context, table, led, peers, pace, progress);
  }

  private void noteLost(RepairContext context, TableSchema table) {
    int lost = rebuilder.lost(table).length;
    if (lost > 0) {
      progress.problem(
          String.format(
              Locale.ROOT,
              "%s: %s lost rows of %d range(s) to a damaged file, and needs every other replica and a metadata majority to rebuild them; with none, see repair --accept-data-loss",
              table.name(),
              context.nameOf(context.self()),
              lost));
    }
  }

  /** Turns a failure into a reported problem, after trying again where that may help. */
  private CompletableFuture<Boolean> reporting(
      Supplier<CompletableFuture<Boolean>> work, int attempts) {
    return completedFuture(work)
        .thenCompose(Supplier::get)
        .exceptionallyCompose(
            error -> {
              Interrupted interrupted = Interrupted.behind(error);
              if (interrupted != null && interrupted.mayPass() && attempts > 1) {
                return live.loop()
                    .pause(RETRY_NANOS)
                    .thenCompose(paused -> reporting(work, attempts - 1));
              }
              progress.problem(
                  interrupted != null
                      ? interrupted.getMessage()
                      : live.nameOf(live.self())
                          + ": "
                          + Throwables.getRootCause(error).getMessage());
              return completedFuture(false);
            });
  }
}
