package io.ringstore.cli.topology;

import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.Rebalance;
import io.ringstore.v1.StartPlanRequest;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ringstore rebalance}. */
@Command(
    name = "rebalance",
    description = {
      "Shift tokens until each node's share is in proportion to its weight.",
      "Joins keep the ring even by themselves; this is for after nodes have left."
    },
    footer = "  ringstore rebalance --dry-run")
public final class RebalanceCommand implements Callable<Integer> {
  private static final String OWNERSHIP = "ownership";

  private final GlobalOptions options;

  @Option(names = "--by", paramLabel = "MEASURE", description = "What to even out: ownership.")
  private String measure = OWNERSHIP;

  @Mixin private final PlanOptions plan;

  RebalanceCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.plan = new PlanOptions(options, terminal);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!measure.equalsIgnoreCase(OWNERSHIP)) {
      throw new UsageException("--by must be ownership, not '" + measure + "'");
    }
    try (RingstoreClient client = options.connect()) {
      plan.run(
          client, StartPlanRequest.newBuilder().setRebalance(Rebalance.getDefaultInstance()), null);
    }
    return ExitStatus.DONE;
  }
}
