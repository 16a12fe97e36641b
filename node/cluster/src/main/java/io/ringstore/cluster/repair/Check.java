package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Ints;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Rereads this replica's rows of one table, and names the rows in which its peers differ. */
final class Check {
  private static final long SECOND_LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** A row or range delete that one side has and the other lacks. */
  private record Finding(Key key, long hash, int holder) {}

  private final RepairContext context;
  private final TableSchema table;
  private final Pace pace;
  private final Progress progress;

  Check(RepairContext context, TableSchema table, Pace pace, Progress progress) {
    this.context = context;
    this.table = table;
    this.pace = pace;
    this.progress = progress;
  }

  CompletableFuture<Boolean> run(int[] held, int[] led, List<Integer> peers) {
    return Steps.each(context.loop(), Ints.asList(held), this::audit)
        .thenCompose(audited -> Steps.each(context.loop(), peers, peer -> compare(peer, led)));
  }

  private CompletableFuture<?> audit(int range) {
    return context
        .back(context.store().audit(context.ledger(table), range))
        .thenAccept(
            audit -> {
              progress.rowsRead += audit.entries();
              if (!audit.matched()) {
                TokenRange tokens = context.metadata().ranges().get(range);
                progress.problem(
                    table.name()
                        + ": on "
                        + context.nameOf(context.self())
                        + ", the digests of tokens "
                        + tokens.first()
                        + " to "
                        + tokens.last()
                        + " did not match the rows; they do now");
              }
            });
  }

  /** A write in flight is no difference: only a version that is still missing later counts. */
  private CompletableFuture<Boolean> compare(int peer, int[] led) {
    Comparison comparison =
        new Comparison(context, table, peer, new Progress()).evenIfRebuilding(true);
    Set<Finding> first = new LinkedHashSet<>();
    Set<Finding> second = new HashSet<>();
    Set<Integer> segments = new TreeSet<>();
    return comparison
        .run(
            comparison.sharedAmong(led),
            found ->
                segments.addAll(found)
                    ? collect(
                        comparison, found, finding -> first.size() < 100_000 && first.add(finding))
                    : completedFuture(true))
        .thenCompose(
            looked ->
                first.isEmpty() ? completedFuture(false) : context.loop().pause(SECOND_LOOK_NANOS))
        .thenCompose(
            again ->
                again
                    ? collect(
                        comparison,
                        List.copyOf(segments),
                        finding -> first.contains(finding) && second.add(finding))
                    : completedFuture(true))
        .thenApply(
            looked -> {
              first.stream()
                  .filter(second::contains)
                  .limit(2L * Progress.MOST_PROBLEMS)
                  .forEach(
                      finding ->
                          progress.problem(
                              table.name()
                                  + ": "
                                  + context.nameOf(context.self())
                                  + " and "
                                  + context.nameOf(peer)
                                  + " differ in "
                                  + describe(finding.key)));
              return true;
            });
  }

  private CompletableFuture<Boolean> collect(
      Comparison comparison, List<Integer> segments, Predicate<Finding> keep) {
    return RowExchange.inspect(
        comparison,
        segments,
        pace,
        (theirs, mine) ->
            completedFuture(
                Stream.concat(
                        findings(theirs.rows(), comparison.peer),
                        findings(mine.rows(), context.self()))
                    .filter(keep)
                    .toList()));
  }

  private static Stream<Finding> findings(RowSet rows, int holder) {
    return Stream.concat(
        rows.rows().stream().map(row -> new Finding(row.key(), row.hash(), holder)),
        rows.deletes().pieces().stream()
            .map(delete -> new Finding(delete.span().from(), delete.hash(), holder)));
  }

  private String describe(Key key) {
    return "the partition " + table.keys().describePartition(key) + " (token " + key.token() + ")";
  }
}
