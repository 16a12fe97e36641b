package io.ringstore.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.ringstore.cli.shell.TerminalText;
import io.ringstore.cli.text.ValueText;
import io.ringstore.v1.Row;
import io.ringstore.v1.Value;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes CSV that {@link CsvRowReader} reads back exactly. Null is an empty, unquoted field. */
final class CsvRowWriter implements RowWriter {
  private final CsvWriter csv;
  private final boolean guardFormulas;
  private final boolean forTerminal;
  private final @Nullable String[] fields;

  /**
   * With {@code forTerminal}, control characters are spelled out, for reading and not importing.
   */
  CsvRowWriter(OutputStream out, List<String> columns, boolean guardFormulas, boolean forTerminal) {
    this.csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(new Quoting())
            .build(out, UTF_8);
    this.guardFormulas = guardFormulas;
    this.forTerminal = forTerminal;
    this.fields = new String[columns.size()];
    csv.writeRecord(columns);
  }

  @Override
  public void write(List<Row> rows) throws IOException {
    try {
      for (Row row : rows) {
        for (int i = 0; i < fields.length; i++) {
          fields[i] = field(row.getValues(i));
        }
        csv.writeRecord(fields);
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    csv.flush();
  }

  private @Nullable String field(Value value) {
    if (value.hasNullValue()) {
      return null;
    }
    String text = ValueText.format(value);
    // A negative number stays a number, but a spreadsheet would evaluate -Infinity.
    if (guardFormulas && (value.hasTextValue() || Double.isInfinite(value.getDoubleValue()))) {
      text = FormulaGuard.add(text);
    }
    return forTerminal ? TerminalText.escape(text) : text;
  }

  /** Also quotes what a reader would trim, or might split at another delimiter. */
  private static final class Quoting implements QuoteStrategy {
    @Override
    public boolean quoteEmpty(int line, int field) {
      return true;
    }

    @Override
    public boolean quoteValue(int line, int field, String text) {
      return Character.isWhitespace(text.charAt(0))
          || Character.isWhitespace(text.charAt(text.length() - 1))
          || text.indexOf(';') >= 0
          || text.indexOf('\t') >= 0;
    }
  }
}
