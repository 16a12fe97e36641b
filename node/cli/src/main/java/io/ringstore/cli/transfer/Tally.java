package io.ringstore.cli.transfer;

import com.google.common.collect.DiscreteDomain;
import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What became of an import's rows. A row is known by the line on which it starts. Failed rows are
 * listed, and are few: no more than were in flight. Not thread-safe.
 */
final class Tally {
  /** Keeps the summary for people to a line; the one for programs lists every row. */
  private static final int LISTED_RUNS = 8;

  private final String table;
  private final boolean dryRun;
  private final List<Long> unknown = new ArrayList<>();
  private final List<Long> notApplied = new ArrayList<>();
  private long written;
  private long skipped;
  private @Nullable Long stoppedAt;
  private @Nullable Failure failure;

  /** In a dry run, the rows counted as written were only checked. */
  Tally(String table, boolean dryRun) {
    this.table = table;
    this.dryRun = dryRun;
  }

  void written(int rows) {
    written += rows;
  }

  long written() {
    return written;
  }

  /** Counts a bad row that was passed over. */
  void skip() {
    skipped++;
  }

  long skipped() {
    return skipped;
  }

  void failed(long line, Failure cause) {
    (cause.getOutcome() == Outcome.NOT_APPLIED ? notApplied : unknown).add(line);
    if (failure == null) {
      failure = cause.toBuilder().setMessage("line " + line + ": " + cause.getMessage()).build();
    }
  }

  /** The first failure of a write. */
  @Nullable Failure failure() {
    return failure;
  }

  /** Records that no row from this line on was sent. */
  void stopAt(long line) {
    stoppedAt = stoppedAt == null ? line : Math.min(stoppedAt, line);
  }

  /** The summary for people, a sentence a line. */
  List<String> sentences() {
    List<String> text = new ArrayList<>();
    text.add(
        dryRun
            ? "Found " + rows(written) + " fit for " + table + ". Nothing was written."
            : "Wrote " + rows(written) + " to " + table + ".");
    if (skipped > 0) {
      text.add("Skipped as bad: " + rows(skipped) + ".");
    }
    if (!unknown.isEmpty()) {
      text.add("Outcome unknown: " + rowsOn(unknown) + ".");
    }
    if (!notApplied.isEmpty()) {
      text.add("Not written: " + rowsOn(notApplied) + ".");
    }
    if (stoppedAt != null) {
      text.add((dryRun ? "Not checked" : "Not sent") + ": everything from line " + stoppedAt + ".");
    }
    if (!dryRun && (stoppedAt != null || failure != null || skipped > 0)) {
      text.add("It is safe to import the whole file again.");
    }
    return text;
  }

  /** The summary for programs. */
  JsonObject json() {
    JsonObject fields = new JsonObject();
    fields.put("table", table);
    fields.put("written", dryRun ? 0 : written);
    if (dryRun) {
      fields.put("checked", written);
    }
    fields.put("skipped", skipped);
    fields.put("unknown_lines", unknown);
    fields.put("not_written_lines", notApplied);
    fields.put("stopped_at_line", stoppedAt);
    return fields;
  }

  static String rows(long count) {
    return String.format(Locale.ROOT, count == 1 ? "%,d row" : "%,d rows", count);
  }

  private static String rowsOn(List<Long> lines) {
    RangeSet<Long> runs = TreeRangeSet.create();
    lines.forEach(line -> runs.add(Range.singleton(line).canonical(DiscreteDomain.longs())));
    return rows(lines.size())
        + (lines.size() == 1 ? ", on line " : ", on lines ")
        + runs.asRanges().stream()
            .limit(LISTED_RUNS)
            .map(Tally::run)
            .collect(Collectors.joining(", "))
        + (runs.asRanges().size() > LISTED_RUNS
            ? " and others up to line " + Iterables.getLast(lines)
            : "");
  }

  private static String run(Range<Long> lines) {
    long last = lines.upperEndpoint() - 1;
    return lines.lowerEndpoint() + (lines.lowerEndpoint() == last ? "" : "-" + last);
  }
}
