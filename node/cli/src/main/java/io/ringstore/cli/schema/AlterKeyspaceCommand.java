package io.ringstore.cli.schema;

import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.topology.PlanOptions;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.ListKeyspacesRequest;
import io.ringstore.v1.ReplicationChange;
import io.ringstore.v1.StartPlanRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringstore keyspace alter}. */
@Command(
    name = "alter",
    description = {
      "Change a keyspace's replication, and move its data to match.",
      "Asks first if any data centre would have fewer replicas."
    },
    footer = {
      "  ringstore keyspace alter shop --rf 5",
      "  ringstore keyspace alter shop --rf east=3,west=3 --dry-run"
    })
final class AlterKeyspaceCommand implements Callable<Integer> {
  private final GlobalOptions options;

  @Parameters(paramLabel = "KEYSPACE", description = "The keyspace to change.")
  private String name = "";

  @Option(
      names = "--rf",
      required = true,
      paramLabel = "N|DC=N",
      split = ",",
      description =
          "Replicas in each data centre that has some now, or in each named one and no other.")
  private List<String> factors = new ArrayList<>();

  @Mixin private final PlanOptions plan;

  AlterKeyspaceCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.plan = new PlanOptions(options, terminal);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Factors asked = Factors.parse(factors);
    ReplicationChange.Builder change =
        ReplicationChange.newBuilder()
            .setReplicationFactor(asked.everywhere())
            .setKeyspace(Keyspace.newBuilder().setName(name).putAllReplication(asked.byDc()));
    try (RingstoreClient client = options.connect()) {
      boolean lowers =
          client
              .schema()
              .listKeyspaces(ListKeyspacesRequest.getDefaultInstance())
              .getKeyspacesList()
              .stream()
              .anyMatch(now -> now.getName().equals(name) && asked.lower(now));
      plan.run(
          client,
          StartPlanRequest.newBuilder().setReplication(change),
          lowers ? "drop replicas of keyspace " + name : null);
    }
    return ExitStatus.DONE;
  }
}
