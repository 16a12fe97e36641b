package io.ringstore.cli.transfer;

import io.ringstore.cli.text.ValueParser;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Value;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a table's rows from a file, one at a time. */
interface RowReader {
  /**
   * The next row's values by the position of their columns, or null at the end. A column that the
   * row does not mention has no entry; one that it sets to null has the null value.
   *
   * @throws BadRowException after which reading may go on, if it is skippable
   */
  @Nullable Value @Nullable [] next() throws IOException;

  /** The line, counted from 1, on which the latest row starts. */
  long line();

  /** Starts reading. Each thing that the reader leaves out or changes is told to {@code notes}. */
  static RowReader open(
      Input input,
      TableSchema table,
      ReadOptions options,
      ValueParser parser,
      Consumer<String> notes)
      throws IOException {
    ColumnNames names = new ColumnNames(table, options.ignoreUnknownColumns, notes);
    return switch (options.format != null ? options.format : input.apparentFormat()) {
      case JSONL -> new JsonRowReader(input, names, parser);
      case CSV -> new CsvRowReader(input, names, options, parser, notes);
    };
  }
}
