package io.ringstore.cli.topology;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.v1.NodeNames;
import io.ringstore.v1.StartPlanRequest;
import picocli.CommandLine.Command;

/** {@code ringstore node remove}. */
@Command(
    name = "remove",
    description = {
      "Take dead nodes out of the cluster. Asks first.",
      "Their ranges are copied from the other replicas, and they can never come back. To put a new node in the place of one, use `bootstrap-node --replace`."
    },
    footer = {"  ringstore node remove node2"})
public final class RemoveCommand extends TakeOutCommand {
  RemoveCommand(GlobalOptions options, Terminal terminal) {
    super("remove", options, terminal);
  }

  @Override
  StartPlanRequest.Builder request(NodeNames nodes) {
    return StartPlanRequest.newBuilder().setRemove(nodes);
  }
}
