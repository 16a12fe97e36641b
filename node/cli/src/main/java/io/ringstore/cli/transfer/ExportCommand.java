package io.ringstore.cli.transfer;

import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.RingstoreException;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Column;
import io.ringstore.v1.GetTableRequest;
import io.ringstore.v1.Projection;
import io.ringstore.v1.RowPage;
import io.ringstore.v1.ScanRequest;
import io.ringstore.v1.Table;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringstore export}. */
@Command(
    name = "export",
    description = "Print all rows of a table, in a form that `import` reads back exactly.",
    footer = {
      "  ringstore export shop.orders > orders.jsonl",
      "  ringstore export shop.orders --format csv --columns customer,total > totals.csv"
    })
public final class ExportCommand implements Callable<Integer> {
  private static final int BUFFER_BYTES = 64 << 10;

  private final GlobalOptions options;
  private final Terminal terminal;

  @Parameters(paramLabel = "TABLE", description = "The table, as KEYSPACE.TABLE.")
  private String tableName = "";

  @Option(names = "--format", paramLabel = "jsonl|csv", description = "Default: jsonl.")
  private Format format = Format.JSONL;

  @Option(
      names = "--columns",
      paramLabel = "COLUMN",
      split = ",",
      description = "Only these columns, in this order.")
  private List<String> chosenColumns = new ArrayList<>();

  @Option(
      names = "--no-formula-guard",
      description =
          "CSV: put no apostrophe before text that a spreadsheet would run, such as =1+1.")
  private boolean noFormulaGuard;

  ExportCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (options.json() && format == Format.CSV) {
      throw new UsageException("--json and --format csv contradict each other; drop one");
    }
    try (RingstoreClient client = options.connect()) {
      Table table =
          client.schema().getTable(GetTableRequest.newBuilder().setName(tableName).build());
      // Naming the columns keeps every row in one shape while the table is altered.
      List<String> columns =
          chosenColumns.isEmpty()
              ? TableSchema.allColumns(table).stream().map(Column::getName).toList()
              : chosenColumns;
      columns.forEach(TableSchema.of(table)::column);
      ScanRequest scan =
          ScanRequest.newBuilder()
              .setTable(tableName)
              .setConsistency(options.consistency())
              .setPageSize(Limits.PAGE_ROWS)
              .setProjection(Projection.newBuilder().addAllColumns(columns))
              .build();
      return print(client.scanPages(scan), columns);
    }
  }

  /** Prints each page whole as it comes, so that a failed read leaves no half row. */
  int print(Iterable<RowPage> pages, List<String> columns) {
    Progress progress = new Progress(terminal, !terminal.outIsInteractive(), 0);
    long rows = 0;
    try {
      RowWriter writer =
          RowWriter.open(
              new BufferedOutputStream(terminal.rawOut(), BUFFER_BYTES),
              format,
              columns,
              !noFormulaGuard,
              terminal.outIsInteractive());
      for (RowPage page : pages) {
        writer.write(page.getRowsList());
        rows += page.getRowsCount();
        progress.update(rows, 0);
      }
    } catch (RingstoreException e) {
      throw new CommandException(
          "the export is incomplete after " + Tally.rows(rows) + ": " + e.getMessage());
    } catch (IOException e) {
      if (Terminal.isClosedPipe(e)) {
        return ExitStatus.CLOSED_PIPE;
      }
      throw new CommandException("the export is incomplete: could not write: " + e.getMessage());
    } finally {
      progress.clear();
    }
    if (terminal.errIsInteractive()) {
      terminal.note("Exported " + Tally.rows(rows) + " from " + tableName + ".");
    }
    return ExitStatus.DONE;
  }
}
