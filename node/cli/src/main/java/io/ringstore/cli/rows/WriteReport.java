package io.ringstore.cli.rows;

import io.ringstore.cli.shell.Errors;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.text.JsonRows;
import io.ringstore.client.RingstoreException;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Row;
import io.ringstore.v1.Sums;
import io.ringstore.v1.Unmet;
import io.ringstore.v1.Value;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints what became of a write to one row. A plain success prints only with {@code --json}. */
final class WriteReport {
  private final Terminal terminal;
  private final boolean json;

  WriteReport(Terminal terminal, boolean json) {
    this.terminal = terminal;
    this.json = json;
  }

  /** For an ordinary table. */
  void written(long timeMicros) {
    if (json) {
      terminal.out().println(new JsonObject().put("applied", true).put("write_time", timeMicros));
    }
  }

  /** For a linearizable table, whose write times are not the writes' stamps. */
  void decided(List<Sums> sums) {
    if (!sums.isEmpty()) {
      Map<String, Value> values = sums.get(0).getColumnsMap();
      Row row = Row.newBuilder().addAllValues(values.values()).build();
      print(true, "sums", List.copyOf(values.keySet()), row);
    } else if (json) {
      terminal.out().println(new JsonObject().put("applied", true));
    }
  }

  void unmet(String option, Unmet unmet) {
    Row row =
        unmet.getRowsCount() == 0 ? null : unmet.getRows(0).toBuilder().clearCellTimes().build();
    terminal.note(
        "Not applied: %s does not hold.%s"
            .formatted(option, row == null ? " There is no such row." : ""));
    print(false, "current", unmet.getColumnsList(), row);
  }

  /**
   * For a linearizable table, where only the request id makes a repeat safe. Returns the exit
   * status.
   *
   * @param named whether the user chose the id, and so may have used it before
   */
  int failed(RingstoreException failure, boolean named) {
    terminal.error(failure.failure().getMessage());
    if (failure.outcome() == Outcome.NOT_APPLIED) {
      terminal.note(
          named ? "This attempt at the write was not applied." : "The write was not applied.");
    } else {
      terminal.note(
          "The write's outcome is unknown. To apply it exactly once, run the same command again"
              + " soon with --request-id "
              + failure.requestId());
      if (json) {
        terminal
            .out()
            .println(new JsonObject().put("applied", null).put("request_id", failure.requestId()));
      }
    }
    return Errors.statusOf(failure.failure());
  }

  private void print(boolean applied, String field, List<String> columns, @Nullable Row row) {
    if (json) {
      String cells = row == null ? "null" : JsonRows.format(columns, row);
      JsonObject.Content value = out -> out.writeRawValue(cells);
      terminal.out().println(new JsonObject().put("applied", applied).put(field, value));
    } else if (row != null) {
      new RowPrinter(terminal.out(), false).print(columns, List.of(row));
    }
  }
}
