package io.ringstore.cli.transfer;

import com.google.common.base.CharMatcher;
import io.ringstore.cli.text.ValueText;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.schema.TableSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Matches the names in a file to a table's columns. "Temp Max" names temp_max. */
final class ColumnNames {
  private static final CharMatcher FILLER = CharMatcher.whitespace().or(CharMatcher.anyOf("_-"));
  private static final int LISTED = 20;

  private final TableSchema table;
  private final boolean ignoreUnknown;
  private final Consumer<String> notes;
  private final Map<String, ColumnSchema> exact;
  private final Map<String, List<ColumnSchema>> loose;

  ColumnNames(TableSchema table, boolean ignoreUnknown, Consumer<String> notes) {
    this.table = table;
    this.ignoreUnknown = ignoreUnknown;
    this.notes = notes;
    exact = new HashMap<>();
    table.columns().forEach(column -> exact.put(column.name(), column));
    loose = table.columns().stream().collect(Collectors.groupingBy(c -> loosen(c.name())));
  }

  TableSchema table() {
    return table;
  }

  /** The one column that the name can mean, or null. */
  @Nullable ColumnSchema find(String name) {
    ColumnSchema column = exact.get(name.strip());
    if (column != null) {
      return column;
    }
    List<ColumnSchema> alike = loose.getOrDefault(loosen(name), List.of());
    return alike.size() == 1 ? alike.get(0) : null;
  }

  /**
   * Leaves out a column that the table lacks, and says so. If one of the table's columns is absent
   * too, the name may be a misspelling of it, and leaving it out takes the user's word.
   */
  void leaveOut(long line, String name, Predicate<ColumnSchema> present) {
    if (!ignoreUnknown && !table.columns().stream().allMatch(present)) {
      throw BadRowException.inRow(
          line,
          null,
          "%s has no column %s; rename it to one of %s, or pass --ignore-unknown-columns"
              .formatted(table.name(), ValueText.quote(name), list(present.negate())));
    }
    notes.accept(
        "Left out the column " + ValueText.quote(name) + ", which " + table.name() + " lacks.");
  }

  /** The names of some of the table's columns, for a message. */
  String list(Predicate<ColumnSchema> which) {
    List<String> names = table.columns().stream().filter(which).map(ColumnSchema::name).toList();
    return String.join(", ", names.subList(0, Math.min(LISTED, names.size())))
        + (names.size() > LISTED ? " and more" : "");
  }

  private static String loosen(String name) {
    return FILLER.removeFrom(name).toLowerCase(Locale.ROOT);
  }
}
