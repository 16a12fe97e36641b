package io.ringstore.cli.transfer;

import io.ringstore.cli.text.ValueParser;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Column;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;

/** Table definitions and file reading for tests that need no cluster. */
final class Tables {
  private Tables() {}

  /** Takes columns as "name:type". The first is the partition key. */
  static TableSchema of(List<String> columns) {
    Table.Builder table = Table.newBuilder().setName("k.t").setId(1);
    for (int i = 0; i < columns.size(); i++) {
      String[] parts = columns.get(i).split(":", 2);
      Column column = Column.newBuilder().setId(i + 1).setName(parts[0]).setType(parts[1]).build();
      if (i == 0) {
        table.addPartitionKey(column);
      } else {
        table.addColumns(column);
      }
    }
    return TableSchema.of(table.build());
  }

  static ReadOptions options(String... arguments) {
    ReadOptions options = new ReadOptions();
    new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(arguments);
    return options;
  }

  static List<List<Value>> read(
      TableSchema table, byte[] file, Consumer<String> notes, String... arguments)
      throws IOException {
    ReadOptions options = options(arguments);
    Input input = new Input("-", new ByteArrayInputStream(file), options.encoding);
    RowReader reader =
        RowReader.open(input, table, options, new ValueParser(options.spelling), notes);
    List<List<Value>> rows = new ArrayList<>();
    for (Value[] row = reader.next(); row != null; row = reader.next()) {
      rows.add(Arrays.asList(row));
    }
    return rows;
  }
}
