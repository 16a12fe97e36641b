package io.ringstore.cli.transfer;

import io.ringstore.cli.text.JsonRows;
import io.ringstore.v1.Row;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes a table's rows to a file, a page at a time. */
interface RowWriter {
  /** Writes the rows, and flushes. */
  void write(List<Row> rows) throws IOException;

  static RowWriter open(
      OutputStream out,
      Format format,
      List<String> columns,
      boolean guardFormulas,
      boolean forTerminal)
      throws IOException {
    if (format == Format.CSV) {
      return new CsvRowWriter(out, columns, guardFormulas, forTerminal);
    }
    JsonRows json = new JsonRows(out, columns);
    return rows -> {
      for (Row row : rows) {
        json.write(row);
      }
      json.flush();
    };
  }
}
