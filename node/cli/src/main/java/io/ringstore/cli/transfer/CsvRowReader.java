package io.ringstore.cli.transfer;

import com.google.common.base.Throwables;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.text.CqlshText;
import io.ringstore.cli.text.ValueParser;
import io.ringstore.cli.text.ValueText;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.value.ScalarType;
import io.ringstore.v1.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads CSV. A quoted field is taken as it is; an unquoted one is trimmed, and null if empty. */
final class CsvRowReader implements RowReader {
  private static final Pattern MISSING = Pattern.compile("(?i)#?n/?a|none|nil|-+|\\?|\\\\N");
  private static final Pattern TOTAL = Pattern.compile("(?i) *(grand )?(totals?|sum):? *");

  private final Input input;
  private final ReadOptions options;
  private final ValueParser parser;
  private final Consumer<String> notes;
  private final CsvFields fields = new CsvFields();
  private final Iterator<CsvFields> records;
  private final List<@Nullable ColumnSchema> columns;
  private final int headerWidth;
  private final int tableWidth;
  private int firstRowWidth;
  private long line;
  private String latestFirstField = "";

  CsvRowReader(
      Input input,
      ColumnNames names,
      ReadOptions options,
      ValueParser parser,
      Consumer<String> notes) {
    this.input = input;
    this.options = options;
    this.parser = parser;
    this.notes = notes;
    CsvHeader header = CsvHeader.find(input, names, options.delimiter);
    columns = header.columns(names);
    headerWidth = header.names().size();
    tableWidth = names.table().columns().size();
    CsvReader<CsvFields> reader = fields.parse(input.reader(), header.delimiter());
    reader.skipLines(header.line());
    records = reader.iterator();
    if (header.line() > 1) {
      notes.accept("Skipped what stands above the header on line " + header.line() + ".");
    }
  }

  @Override
  public @Nullable Value @Nullable [] next() throws IOException {
    if (!advance()) {
      if (TOTAL.matcher(latestFirstField).matches()) {
        notes.accept("Line " + line + " looks like a row of totals, and was read as data.");
      }
      return null;
    }
    line = fields.line();
    checkWidth();
    @Nullable Value[] row = new Value[tableWidth];
    for (int i = 0; i < columns.size(); i++) {
      ColumnSchema column = columns.get(i);
      if (column != null) {
        String text = fields.texts().get(i);
        try {
          row[column.position()] = value(column, text, fields.isQuoted(i));
        } catch (UsageException e) {
          boolean missing = !fields.isQuoted(i) && MISSING.matcher(text.strip()).matches();
          String hint = missing ? "; if it means no value, pass --null '" + text.strip() + "'" : "";
          throw BadRowException.inRow(line, column.name(), e.getMessage() + hint);
        }
      }
    }
    latestFirstField = fields.texts().get(0);
    return row;
  }

  @Override
  public long line() {
    return line;
  }

  private boolean advance() throws IOException {
    try {
      while (records.hasNext()) {
        CsvFields row = records.next();
        // From cqlsh, a row of spaces is data.
        if (!(options.cqlsh ? row.isEmpty() : row.isBlank())) {
          return true;
        }
      }
      return false;
    } catch (UncheckedIOException e) {
      throw new IOException(Throwables.getRootCause(e).getMessage(), e);
    } catch (CsvParseException e) {
      Throwable cause = Throwables.getRootCause(e);
      Throwables.throwIfInstanceOf(cause, Error.class);
      int field = fields.texts().size();
      ColumnSchema column = field < columns.size() ? columns.get(field) : null;
      throw BadRowException.inSyntax(
          fields.line(),
          column == null ? null : column.name(),
          cause.getMessage() + "; a quoted field ends with a quote, and doubles those inside it");
    }
  }

  /**
   * Rows may end in empty fields, if the header or the first row does. Any other width is refused,
   * even where the last field is empty, since a stray delimiter has then moved the values.
   */
  private void checkWidth() {
    int width = fields.texts().size();
    boolean fits = width >= columns.size() && fields.isBlankFrom(columns.size());
    if (fits && firstRowWidth == 0) {
      firstRowWidth = width;
    }
    if (!fits || (width != columns.size() && width != headerWidth && width != firstRowWidth)) {
      throw BadRowException.inRow(
          line,
          null,
          "the header names %d fields, but the row that starts with %s has %d; %s"
              .formatted(
                  columns.size(),
                  ValueText.quote(fields.texts().get(0)),
                  width,
                  width > columns.size()
                      ? "put quotes around a value that holds the delimiter"
                      : "add the missing ones, or remove the line"));
    }
  }

  private Value value(ColumnSchema column, String field, boolean quoted) {
    input.requireDecoded(field);
    if (options.cqlsh) {
      return cqlshValue(column, field);
    }
    String text = quoted || options.keepSpaces ? field : field.strip();
    if (!quoted && (text.isEmpty() || text.equals(options.nullText))) {
      return ValueText.NULL;
    }
    if (text.length() != field.length() && column.type() == ScalarType.TEXT) {
      notes.accept("Spaces around unquoted text were removed; --keep-spaces keeps them.");
    }
    return parser.parse(column.type(), options.noFormulaGuard ? text : FormulaGuard.remove(text));
  }

  /** Quotes mean nothing to cqlsh, so empty text differs from null only if null has a spelling. */
  private Value cqlshValue(ColumnSchema column, String field) {
    boolean isNull = options.nullText == null ? field.isEmpty() : field.equals(options.nullText);
    return isNull ? ValueText.NULL : CqlshText.parse(parser, column.type(), field);
  }
}
