package io.ringstore.cli.schema;

import static java.util.stream.Collectors.joining;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.PartitionerText;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.TextTable;
import io.ringstore.cli.shell.Writes;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.CreateKeyspaceRequest;
import io.ringstore.v1.DropKeyspaceRequest;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.ListKeyspacesRequest;
import io.ringstore.v1.Partitioner;
import java.util.List;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringstore keyspace}. */
@Command(
    name = "keyspace",
    description =
        "Create, list, alter and drop keyspaces: groups of tables that are replicated alike.",
    subcommands = {
      KeyspaceCommand.Create.class,
      KeyspaceCommand.ListAll.class,
      AlterKeyspaceCommand.class,
      KeyspaceCommand.Drop.class
    })
public final class KeyspaceCommand {
  private KeyspaceCommand() {}

  @Command(
      name = "create",
      description = "Create a keyspace.",
      footer = {
        "  ringstore keyspace create shop --rf 3",
        "  ringstore keyspace create shop --rf east=3,west=2",
        "  ringstore keyspace create carts --partitioner redis-slots"
      })
  static final class Create implements Runnable, Writes {
    private final GlobalOptions options;

    @Parameters(paramLabel = "KEYSPACE", description = "Letters, digits and underscores.")
    private String name = "";

    @Option(
        names = "--rf",
        paramLabel = "N|DC=N",
        split = ",",
        description =
            "Replicas of each row in every data centre, or in each named one. Default: 3.")
    private List<String> factors = List.of("3");

    @Option(
        names = "--partitioner",
        paramLabel = "NAME",
        converter = PartitionerText.class,
        description =
            "murmur3 (default) places keys as Cassandra does; redis-slots by Redis Cluster's slots, with hash tags.")
    private Partitioner partitioner = Partitioner.MURMUR3;

    @Option(
        names = "--if-not-exists",
        description = "Succeed if the keyspace exists with the same definition.")
    private boolean ifNotExists;

    Create(GlobalOptions options) {
      this.options = options;
    }

    @Override
    public void run() {
      Factors asked = Factors.parse(factors);
      CreateKeyspaceRequest.Builder request =
          CreateKeyspaceRequest.newBuilder()
              .setIfNotExists(ifNotExists)
              .setReplicationFactor(asked.everywhere())
              .setKeyspace(
                  Keyspace.newBuilder()
                      .setName(name)
                      .setPartitioner(partitioner)
                      .putAllReplication(asked.byDc()));
      try (RingstoreClient client = options.connect()) {
        Keyspace created = client.schema().createKeyspace(request.build());
        options.report(
            "Keyspace " + name + " is ready, with replicas " + replication(created) + ".",
            json(created));
      }
    }
  }

  @Command(name = "list", description = "List the keyspaces and their replication.")
  static final class ListAll implements Runnable {
    private final GlobalOptions options;
    private final Terminal terminal;

    ListAll(GlobalOptions options, Terminal terminal) {
      this.options = options;
      this.terminal = terminal;
    }

    @Override
    public void run() {
      List<Keyspace> keyspaces;
      try (RingstoreClient client = options.connect()) {
        keyspaces =
            client
                .schema()
                .listKeyspaces(ListKeyspacesRequest.getDefaultInstance())
                .getKeyspacesList();
      }
      if (options.json()) {
        keyspaces.forEach(keyspace -> terminal.out().println(json(keyspace)));
        return;
      }
      TextTable table = new TextTable("Keyspace", "Replicas", "Partitioner");
      for (Keyspace keyspace : keyspaces) {
        table.add(
            keyspace.getName(),
            replication(keyspace),
            PartitionerText.format(keyspace.getPartitioner()));
      }
      table.print(terminal.out());
    }
  }

  @Command(name = "drop", description = "Remove a keyspace that has no tables. Asks first.")
  static final class Drop implements Runnable, Writes {
    private final GlobalOptions options;

    @Parameters(paramLabel = "KEYSPACE", description = "The keyspace to remove.")
    private String name = "";

    @Option(names = "--if-exists", description = "Succeed if there is no such keyspace.")
    private boolean ifExists;

    Drop(GlobalOptions options) {
      this.options = options;
    }

    @Override
    public void run() {
      options.confirm("drop the keyspace " + name);
      try (RingstoreClient client = options.connect()) {
        client
            .schema()
            .dropKeyspace(
                DropKeyspaceRequest.newBuilder().setName(name).setIfExists(ifExists).build());
      }
      options.report("Keyspace " + name + " is gone.", new JsonObject().put("dropped", name));
    }
  }

  private static String replication(Keyspace keyspace) {
    return new TreeMap<>(keyspace.getReplicationMap())
        .entrySet().stream().map(dc -> dc.getKey() + "=" + dc.getValue()).collect(joining(","));
  }

  private static JsonObject json(Keyspace keyspace) {
    JsonObject replication = new JsonObject();
    new TreeMap<>(keyspace.getReplicationMap()).forEach(replication::put);
    return new JsonObject()
        .put("name", keyspace.getName())
        .put("replication", replication)
        .put("partitioner", PartitionerText.format(keyspace.getPartitioner()));
  }
}
