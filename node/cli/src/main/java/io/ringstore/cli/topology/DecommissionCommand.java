package io.ringstore.cli.topology;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.v1.NodeNames;
import io.ringstore.v1.StartPlanRequest;
import picocli.CommandLine.Command;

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
public final class DecommissionCommand extends TakeOutCommand {
  DecommissionCommand(GlobalOptions options, Terminal terminal) {
    super("decommission", options, terminal);
  }

  @Override
  StartPlanRequest.Builder request(NodeNames nodes) {
    return StartPlanRequest.newBuilder().setDecommission(nodes);
  }
}
