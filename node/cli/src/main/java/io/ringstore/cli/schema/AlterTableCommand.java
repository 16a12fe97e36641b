package io.ringstore.cli.schema;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.TtlText;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.shell.Writes;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.AlterTableRequest;
import io.ringstore.v1.Table;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "alter",
    description = {"Add and drop columns, or change the default TTL.", TableText.TYPES},
    footer = "  ringstore table alter shop.orders --add-column paid:boolean --default-ttl 90d")
final class AlterTableCommand implements Runnable, Writes {
  private final GlobalOptions options;

  @Parameters(paramLabel = "TABLE", description = "The table, as KEYSPACE.TABLE.")
  private String name = "";

  @Option(
      names = {"--add-column", "--add"},
      paramLabel = "NAME:TYPE",
      description = "A new column outside the key. Repeatable.")
  private List<String> added = new ArrayList<>();

  @Option(
      names = {"--drop-column", "--drop"},
      paramLabel = "NAME",
      description = "A column to remove with its values. Repeatable. Asks first.")
  private List<String> dropped = new ArrayList<>();

  @Option(
      names = {"--default-ttl", "--ttl"},
      paramLabel = "TIME",
      converter = TtlText.class,
      description = "The TTL of later writes that name none, such as 30d; 0 is never.")
  private @Nullable Long defaultTtlSeconds;

  @Option(names = "--if-not-exists", description = "Skip added columns that exist with that type.")
  private boolean ifNotExists;

  AlterTableCommand(GlobalOptions options) {
    this.options = options;
  }

  @Override
  public void run() {
    AlterTableRequest.Builder request =
        AlterTableRequest.newBuilder()
            .setName(name)
            .addAllAddColumns(TableText.columns(added))
            .addAllDropColumns(dropped)
            .setIfNotExists(ifNotExists);
    if (defaultTtlSeconds != null) {
      request.setDefaultTtlSeconds(defaultTtlSeconds);
    } else if (added.isEmpty() && dropped.isEmpty()) {
      throw new UsageException(
          "nothing to change; give --add-column, --drop-column or --default-ttl");
    }
    if (!dropped.isEmpty()) {
      options.confirm("drop " + String.join(", ", dropped) + " from every row of " + name);
    }
    try (RingstoreClient client = options.connect()) {
      Table table = client.schema().alterTable(request.build());
      options.report("Table " + name + " is altered.", TableText.json(table));
    }
  }
}
