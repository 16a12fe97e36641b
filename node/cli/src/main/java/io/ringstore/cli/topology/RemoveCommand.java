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

/** {@code ringstore node remove}. */
@Command(
    name = "remove",
    description = {
      "Take dead nodes out of the cluster. Asks first.",
      "Their ranges are copied from the other replicas, and they can never come back. To put a new node in the place of one, use `bootstrap-node --replace`."
    },
    footer = {"  ringstore node remove node2"})
public final class RemoveCommand implements Callable<Integer> {
  private final GlobalOptions options;

  @Parameters(arity = "1..*", paramLabel = "NODE", description = "Such as node2.")
  private List<String> names = new ArrayList<>();

  @Mixin private final PlanOptions plan;

  RemoveCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.plan = new PlanOptions(options, terminal);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (RingstoreClient client = options.connect()) {
      plan.run(
          client,
          StartPlanRequest.newBuilder().setRemove(NodeNames.newBuilder().addAllNames(names)),
          "remove " + String.join(", ", names) + " for good");
    }
    return ExitStatus.DONE;
  }
}
