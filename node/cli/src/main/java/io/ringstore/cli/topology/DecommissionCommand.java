package io.ringstore.cli.topology;

import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.NodeNames;
import io.ringstore.v1.StartPlanRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ringstore node decommission}. */
@Command(
    name = "decommission",
    description = {
      "Take live nodes out of the cluster. Asks first.",
      "They hand over their data and stop. Their data directories can never be used again."
    },
    footer = {
      "  ringstore node decommission node4 --dry-run",
      "  ringstore node decommission node4 node5"
    })
public final class DecommissionCommand implements Callable<Integer> {
  private final GlobalOptions options;

  @Parameters(arity = "1..*", paramLabel = "NODE", description = "Such as node2.")
  private List<String> names = new ArrayList<>();

  @Mixin private final PlanOptions plan;

  DecommissionCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.plan = new PlanOptions(options, terminal);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (RingstoreClient client = options.connect()) {
      plan.run(
          client,
          StartPlanRequest.newBuilder().setDecommission(NodeNames.newBuilder().addAllNames(names)),
          "decommission " + String.join(", ", names) + " for good");
    }
    return ExitStatus.DONE;
  }
}
