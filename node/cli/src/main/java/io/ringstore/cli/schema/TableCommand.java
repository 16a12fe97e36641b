package io.ringstore.cli.schema;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.TextTable;
import io.ringstore.cli.shell.TtlText;
import io.ringstore.cli.shell.Writes;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.Column;
import io.ringstore.v1.DropTableRequest;
import io.ringstore.v1.GetTableRequest;
import io.ringstore.v1.ListTablesRequest;
import io.ringstore.v1.Table;
import io.ringstore.v1.TruncateTableRequest;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringstore table}, with the subcommands that take only a name. */
@Command(
    name = "table",
    description = "Create, list, describe, alter, truncate and drop tables.",
    subcommands = {
      CreateTableCommand.class,
      TableCommand.ListAll.class,
      TableCommand.Describe.class,
      AlterTableCommand.class,
      TableCommand.Truncate.class,
      TableCommand.Drop.class
    })
public final class TableCommand {
  private TableCommand() {}

  @Command(name = "list", description = "List tables and their keys.")
  static final class ListAll implements Runnable {
    private final GlobalOptions options;
    private final Terminal terminal;

    @Parameters(arity = "0..1", paramLabel = "KEYSPACE", description = "Only this keyspace's.")
    private String keyspace = "";

    ListAll(GlobalOptions options, Terminal terminal) {
      this.options = options;
      this.terminal = terminal;
    }

    @Override
    public void run() {
      ListTablesRequest request = ListTablesRequest.newBuilder().setKeyspace(keyspace).build();
      List<Table> tables;
      try (RingstoreClient client = options.connect()) {
        tables = client.schema().listTables(request).getTablesList();
      }
      if (options.json()) {
        tables.forEach(table -> terminal.out().println(TableText.json(table)));
        return;
      }
      TextTable list =
          new TextTable("Table", "Partition key", "Clustering key", "Other columns", "Kind");
      for (Table table : tables) {
        list.add(
            table.getName(),
            TableText.format(table.getPartitionKeyList()),
            TableText.format(table.getClusteringKeyList()),
            Integer.toString(table.getColumnsCount()),
            TableText.kind(table));
      }
      list.print(terminal.out());
    }
  }

  @Command(name = "describe", description = "Show a table's columns, key, kind and default TTL.")
  static final class Describe implements Runnable {
    private final GlobalOptions options;
    private final Terminal terminal;

    @Parameters(paramLabel = "TABLE", description = "The table, as KEYSPACE.TABLE.")
    private String name = "";

    Describe(GlobalOptions options, Terminal terminal) {
      this.options = options;
      this.terminal = terminal;
    }

    @Override
    public void run() {
      Table table;
      try (RingstoreClient client = options.connect()) {
        table = client.schema().getTable(GetTableRequest.newBuilder().setName(name).build());
      }
      long ttl = table.getDefaultTtlSeconds();
      options.report(
          "Table "
              + name
              + (table.getLinearizable() ? ", " + TableText.kind(table) : "")
              + (ttl == 0 ? "" : ", default TTL " + TtlText.format(ttl)),
          TableText.json(table));
      if (options.json()) {
        return;
      }
      TextTable columns = new TextTable("Column", "Type", "Role");
      for (Column column : table.getPartitionKeyList()) {
        columns.add(column.getName(), column.getType(), "partition key");
      }
      for (Column column : table.getClusteringKeyList()) {
        String order = column.getDescending() ? "descending" : "ascending";
        columns.add(column.getName(), column.getType(), "clustering key, " + order);
      }
      for (Column column : table.getColumnsList()) {
        columns.add(column.getName(), column.getType(), "");
      }
      columns.print(terminal.out());
    }
  }

  @Command(name = "truncate", description = "Remove all rows of a table. Asks first.")
  static final class Truncate implements Runnable, Writes {
    private final GlobalOptions options;

    @Parameters(paramLabel = "TABLE", description = "The table, as KEYSPACE.TABLE.")
    private String name = "";

    Truncate(GlobalOptions options) {
      this.options = options;
    }

    @Override
    public void run() {
      options.confirm("remove all rows of " + name);
      try (RingstoreClient client = options.connect()) {
        client.schema().truncateTable(TruncateTableRequest.newBuilder().setName(name).build());
      }
      options.report("Table " + name + " is empty.", new JsonObject().put("truncated", name));
    }
  }

  @Command(name = "drop", description = "Remove a table with its rows. Asks first.")
  static final class Drop implements Runnable, Writes {
    private final GlobalOptions options;

    @Parameters(paramLabel = "TABLE", description = "The table, as KEYSPACE.TABLE.")
    private String name = "";

    @Option(names = "--if-exists", description = "Succeed if there is no such table.")
    private boolean ifExists;

    Drop(GlobalOptions options) {
      this.options = options;
    }

    @Override
    public void run() {
      options.confirm("drop the table " + name + " with all its rows");
      try (RingstoreClient client = options.connect()) {
        client
            .schema()
            .dropTable(DropTableRequest.newBuilder().setName(name).setIfExists(ifExists).build());
      }
      options.report("Table " + name + " is gone.", new JsonObject().put("dropped", name));
    }
  }
}
