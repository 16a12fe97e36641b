package io.ringstore.cli.schema;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.TtlText;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.shell.Writes;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.Table;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "create",
    description = {"Create a table.", TableText.TYPES},
    footer = {
      "  ringstore table create shop.orders --partition-key customer:text \\",
      "      --clustering-key placed:timestamp:desc --column total:double --column 'tags:set<text>'",
      "  ringstore table create bank.accounts --partition-key id:text --column balance:bigint \\",
      "      --linearizable"
    })
final class CreateTableCommand implements Runnable, Writes {
  private final GlobalOptions options;

  @Parameters(paramLabel = "TABLE", description = "The table, as KEYSPACE.TABLE.")
  private String name = "";

  @Option(
      names = "--partition-key",
      paramLabel = "NAME:TYPE",
      required = true,
      description = "A column that chooses a row's replicas. Repeat it for a composite key.")
  private List<String> partitionKey = new ArrayList<>();

  @Option(
      names = "--clustering-key",
      paramLabel = "NAME:TYPE[:desc]",
      description = "A column that orders the rows of a partition. Repeatable.")
  private List<String> clusteringKey = new ArrayList<>();

  @Option(
      names = "--column",
      paramLabel = "NAME:TYPE",
      description = "A column outside the key. Repeatable.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = {"--default-ttl", "--ttl"},
      paramLabel = "TIME",
      converter = TtlText.class,
      description = "Expire writes after this long, such as 30d, unless they name their own TTL.")
  private long defaultTtlSeconds;

  @Option(
      names = "--linearizable",
      description =
          "Give each partition's reads and writes one order, which allows conditions and adds."
              + " It cannot be changed later.")
  private boolean linearizable;

  @Option(
      names = "--home-dc",
      paramLabel = "DC",
      description =
          "With --linearizable: this data centre's replicas alone decide that order. Default: a"
              + " majority of all replicas does.")
  private String homeDc = "";

  @Option(
      names = "--if-not-exists",
      description = "Succeed, and change nothing, if the table exists with the same key and kind.")
  private boolean ifNotExists;

  CreateTableCommand(GlobalOptions options) {
    this.options = options;
  }

  @Override
  public void run() {
    if (!linearizable && !homeDc.isEmpty()) {
      throw new UsageException("--home-dc needs --linearizable");
    }
    CreateTableRequest request =
        CreateTableRequest.newBuilder()
            .setTable(
                Table.newBuilder()
                    .setName(name)
                    .addAllPartitionKey(TableText.columns(partitionKey))
                    .addAllClusteringKey(TableText.clusteringColumns(clusteringKey))
                    .addAllColumns(TableText.columns(columns))
                    .setDefaultTtlSeconds(defaultTtlSeconds)
                    .setLinearizable(linearizable)
                    .setHomeDc(homeDc))
            .setIfNotExists(ifNotExists)
            .build();
    try (RingstoreClient client = options.connect()) {
      Table table = client.schema().createTable(request);
      options.report("Table " + name + " is ready.", TableText.json(table));
    }
  }
}
