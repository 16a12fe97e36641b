package io.ringstore.cli.rows;

import io.ringstore.cli.shell.UsageException;
import io.ringstore.v1.Bound;
import io.ringstore.v1.KeyRange;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The bounds of a query or a delete. They bound values, whatever the columns' sort order. */
final class RangeOptions {
  @Option(
      names = "--from",
      paramLabel = "COLUMN=VALUE",
      description = "Rows at or above this value. Repeat a bound for the columns that follow.")
  private List<String> from = new ArrayList<>();

  @Option(names = "--after", paramLabel = "COLUMN=VALUE", description = "Rows above this value.")
  private List<String> after = new ArrayList<>();

  @Option(names = "--to", paramLabel = "COLUMN=VALUE", description = "Rows below this value.")
  private List<String> to = new ArrayList<>();

  @Option(
      names = "--through",
      paramLabel = "COLUMN=VALUE",
      description = "Rows at or below this value.")
  private List<String> through = new ArrayList<>();

  boolean given() {
    return !(from.isEmpty() && after.isEmpty() && to.isEmpty() && through.isEmpty());
  }

  /** The rows whose clustering key starts with {@code prefix} and goes on within the bounds. */
  KeyRange range(Table table, List<Value> prefix) {
    KeyRange.Builder range = KeyRange.newBuilder().addAllPrefix(prefix);
    bound(table, prefix.size(), from, after, "--from or --after").ifPresent(range::setLower);
    bound(table, prefix.size(), through, to, "--to or --through").ifPresent(range::setUpper);
    return range.build();
  }

  private static Optional<Bound> bound(
      Table table, int first, List<String> inclusive, List<String> exclusive, String names) {
    if (inclusive.isEmpty() && exclusive.isEmpty()) {
      return Optional.empty();
    }
    if (!inclusive.isEmpty() && !exclusive.isEmpty()) {
      throw new UsageException("give " + names + ", not both");
    }
    NamedValues given = new NamedValues(table, inclusive.isEmpty() ? exclusive : inclusive);
    List<Value> values = given.takeClusteringRun(first);
    given.requireNothingLeft(
        first < table.getClusteringKeyCount()
            ? "cannot be a bound; the next clustering column is "
                + table.getClusteringKey(first).getName()
            : "cannot be a bound; no clustering column of " + table.getName() + " is left open");
    return Optional.of(
        Bound.newBuilder().addAllValues(values).setExclusive(inclusive.isEmpty()).build());
  }
}
