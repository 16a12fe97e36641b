package io.ringstore.cli.transfer;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.text.ValueText;
import io.ringstore.model.schema.ColumnSchema;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The line of a CSV file that names its columns.
 *
 * @param line counted from 1; the lines above it are a title
 * @param names as written, one for each field
 */
record CsvHeader(int line, char delimiter, List<String> names) {
  private static final int LINES_SEARCHED = 50;
  private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

  /** Finds the first line, and the delimiter, that name the most of the table's columns. */
  static CsvHeader find(Input input, ColumnNames columns, @Nullable Character delimiter) {
    if (input.head().isBlank()) {
      throw new UsageException("the input is empty; a CSV file starts with its column names");
    }
    List<String> lines = input.head().lines().limit(LINES_SEARCHED).toList();
    CsvHeader best = null;
    int most = 0;
    for (int i = 0; i < lines.size() && most < columns.table().columns().size(); i++) {
      for (char tried : delimiter == null ? DELIMITERS : List.of(delimiter)) {
        CsvHeader header = new CsvHeader(i + 1, tried, split(lines.get(i), tried));
        int known = header.known(columns).size();
        if (known > most) {
          best = header;
          most = known;
        }
      }
    }
    input.requireDecoded(best == null ? lines.get(0) : lines.get(best.line - 1));
    if (best == null) {
      throw new UsageException(
          "found no header that names the columns %s; line 1 is %s; add one, or pass --delimiter"
              .formatted(columns.list(column -> true), ValueText.quote(lines.get(0))));
    }
    return best;
  }

  /** The column of each field, up to the last that has a name; null for a field left out. */
  List<@Nullable ColumnSchema> columns(ColumnNames columns) {
    Set<ColumnSchema> known = known(columns);
    String lacking = columns.list(c -> columns.table().isKey(c) && !known.contains(c));
    if (!lacking.isEmpty()) {
      throw BadRowException.inSyntax(
          line,
          null,
          "the header %s lacks the key column %s"
              .formatted(ValueText.quote(String.join("" + delimiter, names)), lacking));
    }
    int named = names.size();
    while (names.get(named - 1).isBlank()) {
      named--;
    }
    List<@Nullable ColumnSchema> fields = new ArrayList<>();
    for (String name : names.subList(0, named)) {
      ColumnSchema column = columns.find(name);
      if (column == null) {
        columns.leaveOut(line, name.strip(), known::contains);
      } else if (fields.contains(column)) {
        throw BadRowException.inSyntax(line, column.name(), "the header names it twice");
      }
      fields.add(column);
    }
    return fields;
  }

  private Set<ColumnSchema> known(ColumnNames columns) {
    Set<ColumnSchema> known = new HashSet<>();
    for (String name : names) {
      ColumnSchema column = columns.find(name);
      if (column != null) {
        known.add(column);
      }
    }
    return known;
  }

  private static List<String> split(String line, char delimiter) {
    try {
      return new CsvFields()
          .parse(new StringReader(line), delimiter).stream()
              .findFirst()
              .map(CsvFields::texts)
              .orElse(List.of());
    } catch (CsvParseException e) {
      // A title need not be CSV, and a quoted header is not CSV under the wrong delimiter.
      return List.of();
    }
  }
}
