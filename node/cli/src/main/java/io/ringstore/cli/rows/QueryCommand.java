package io.ringstore.cli.rows;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.RowPage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ringstore query}. */
@Command(
    name = "query",
    description = {
      "Read the rows of one partition, in clustering order.",
      "Give the partition key, and any of the first clustering columns. Bounds apply to the next"
          + " clustering column's values, whatever its sort order."
    },
    footer = {
      "  ringstore query shop.orders customer=ann --limit 10",
      "  ringstore query shop.orders customer=ann --from placed=2027-01-01T00:00:00Z --reverse"
    })
public final class QueryCommand implements Runnable {
  private final GlobalOptions options;
  private final Terminal terminal;

  @Mixin private final RowArguments arguments = new RowArguments();
  @Mixin private final RangeOptions bounds = new RangeOptions();

  @Option(names = "--reverse", description = "Read against the table's clustering order.")
  private boolean reverse;

  @Option(names = "--limit", paramLabel = "N", description = "Show at most this many rows.")
  private @Nullable Long limit;

  @Mixin private final ProjectionOptions shown = new ProjectionOptions();

  QueryCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (limit != null && limit < 1) {
      throw new UsageException("--limit must be 1 or more; leave it out to read all rows");
    }
    try (RingstoreClient client = options.connect()) {
      NamedValues key = arguments.resolve(client);
      QueryRequest.Builder request =
          QueryRequest.newBuilder()
              .setTable(arguments.table())
              .addAllPartitionKey(key.takePartitionKey())
              .setRange(bounds.range(key.table(), key.takeClusteringRun(0)))
              .setReverse(reverse)
              .setLimit(limit == null ? 0 : limit)
              .setConsistency(options.consistency())
              .setProjection(shown.projection());
      key.requireOnlyKey();
      print(client.queryPages(request.build()));
    }
  }

  /** Stops early when nothing reads the output any more, as after {@code | head}. */
  private void print(Iterable<RowPage> pages) {
    RowPrinter printer = new RowPrinter(terminal.out(), options.json());
    long rows = 0;
    for (RowPage page : pages) {
      printer.print(page.getColumnsList(), page.getRowsList());
      rows += page.getRowsCount();
      if (terminal.out().checkError()) {
        return;
      }
    }
    if (rows == 0 && !options.json()) {
      terminal.note("No rows.");
    }
  }
}
