package io.ringstore.cli.rows;

import io.ringstore.cli.shell.TextTable;
import io.ringstore.cli.text.JsonRows;
import io.ringstore.cli.text.ValueText;
import io.ringstore.v1.CellTime;
import io.ringstore.v1.Row;
import io.ringstore.v1.Value;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prints rows a page at a time, as a table or as JSON lines. Cell times become two more columns
 * after each value, named as in CQL: {@code writetime(total)} and {@code ttl(total)}.
 */
final class RowPrinter {
  private final PrintWriter out;
  private final boolean json;
  private @Nullable TextTable table;
  private List<String> header = List.of();

  RowPrinter(PrintWriter out, boolean json) {
    this.out = out;
    this.json = json;
  }

  void print(List<String> columns, List<Row> rows) {
    if (rows.isEmpty()) {
      return;
    }
    boolean timed = rows.get(0).getCellTimesCount() > 0;
    List<String> names = timed ? withTimes(columns) : columns;
    List<Row> shown = timed ? rows.stream().map(RowPrinter::withTimes).toList() : rows;
    if (json) {
      shown.forEach(row -> out.println(JsonRows.format(names, row)));
      return;
    }
    // The table can be altered between two pages.
    if (table == null || !names.equals(header)) {
      table = new TextTable(names);
      header = names;
    }
    for (Row row : shown) {
      table.add(row.getValuesList().stream().map(ValueText::format).toList());
    }
    table.print(out);
  }

  private static List<String> withTimes(List<String> columns) {
    List<String> names = new ArrayList<>();
    for (String column : columns) {
      names.addAll(List.of(column, "writetime(" + column + ")", "ttl(" + column + ")"));
    }
    return names;
  }

  private static Row withTimes(Row row) {
    Row.Builder wide = Row.newBuilder();
    for (int i = 0; i < row.getValuesCount(); i++) {
      Value value = row.getValues(i);
      CellTime time = row.getCellTimes(i);
      wide.addValues(value)
          .addValues(value.hasNullValue() ? ValueText.NULL : number(time.getWriteTimeMicros()))
          .addValues(time.getTtlSeconds() == 0 ? ValueText.NULL : number(time.getTtlSeconds()));
    }
    return wide.build();
  }

  private static Value number(long number) {
    return Value.newBuilder().setIntValue(number).build();
  }
}
