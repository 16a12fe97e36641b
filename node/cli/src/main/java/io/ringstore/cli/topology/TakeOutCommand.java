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
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that takes the named nodes out of the cluster, once the user has agreed. */
abstract class TakeOutCommand implements Callable<Integer> {
  private final String verb;
  private final GlobalOptions options;

  @Parameters(arity = "1..*", paramLabel = "NODE", description = "Such as node2.")
  private List<String> names = new ArrayList<>();

  @Mixin private final PlanOptions plan;

  /** The question to the user starts with {@code verb}. */
  TakeOutCommand(String verb, GlobalOptions options, Terminal terminal) {
    this.verb = verb;
    this.options = options;
    this.plan = new PlanOptions(options, terminal);
  }

  abstract StartPlanRequest.Builder request(NodeNames nodes);

  @Override
  public Integer call() throws IOException, InterruptedException {
    NodeNames nodes = NodeNames.newBuilder().addAllNames(names).build();
    try (RingstoreClient client = options.connect()) {
      plan.run(client, request(nodes), verb + " " + String.join(", ", names) + " for good");
    }
    return ExitStatus.DONE;
  }
}
