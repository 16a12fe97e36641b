package io.ringstore.cli.host;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.topology.RecoverCommand;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.InitClusterRequest;
import io.ringstore.v1.InitClusterResponse;
import io.ringstore.v1.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ringstore cluster}. */
@Command(
    name = "cluster",
    description = "Found or upgrade a cluster, or recover its metadata.",
    subcommands = {ClusterCommand.Init.class, UpgradeCommand.class, RecoverCommand.class})
public final class ClusterCommand {
  private ClusterCommand() {}

  @Command(
      name = "init",
      description = {
        "Found a cluster, once. Running it again changes nothing.",
        "The founders are the nodes in --host, the `seeds` of the first, and any named here."
      },
      footer = {
        "  ringstore cluster init",
        "  ringstore cluster init --host db1.example:7400 db2.example:7400 db3.example:7400"
      })
  static final class Init implements Runnable {
    private final GlobalOptions options;

    @Parameters(paramLabel = "HOST:PORT", description = "More founders.")
    private List<String> others = new ArrayList<>();

    Init(GlobalOptions options) {
      this.options = options;
    }

    @Override
    public void run() {
      List<String> founders =
          Stream.concat(options.hosts().stream(), others.stream().map(GlobalOptions::address))
              .distinct()
              .toList();
      InitClusterRequest request =
          InitClusterRequest.newBuilder()
              .addAllAddresses(founders.subList(1, founders.size()))
              .build();
      InitClusterResponse response;
      // Failing over would found a cluster without the first node.
      try (RingstoreClient client =
          options.clientBuilder().contactPoints(founders.get(0)).tokenAware(false).build()) {
        response = client.admin().initCluster(request);
      }
      Cluster cluster = response.getCluster();
      List<String> names = cluster.getMembersList().stream().map(Member::getName).toList();
      options.report(
          (response.getCreated() ? "Founded a cluster of " : "The cluster exists already, with ")
              + String.join(", ", names)
              + ".",
          new JsonObject()
              .put("cluster_id", cluster.getId())
              .put("created", response.getCreated())
              .put("epoch", cluster.getEpoch())
              .put("nodes", names));
    }
  }
}
