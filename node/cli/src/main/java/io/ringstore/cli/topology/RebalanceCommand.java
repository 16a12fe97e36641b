package io.ringstore.cli.topology;

import io.ringstore.cli.ring.HeatText;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.text.ValueText;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.GetHeatRequest;
import io.ringstore.v1.Heat;
import io.ringstore.v1.Rebalance;
import io.ringstore.v1.Rebalance.Measure;
import io.ringstore.v1.StartPlanRequest;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ringstore rebalance}. */
@Command(
    name = "rebalance",
    description = {
      "Move data until each node's load is in proportion to its weight.",
      "Joins keep ownership even by themselves; rebalance it after nodes have left. That also undoes moves of slots, and rebalances by size or heat.",
      "By size or heat, heavy ranges are cut where their load divides, and a part goes to the lightest node that racks allow. Heat is that of the last minute."
    },
    footer = {"  ringstore rebalance --dry-run", "  ringstore rebalance --by heat"})
public final class RebalanceCommand implements Callable<Integer> {
  private static final Map<String, Measure> MEASURES =
      Map.of("ownership", Measure.OWNERSHIP, "size", Measure.SIZE, "heat", Measure.HEAT);

  private final GlobalOptions options;
  private final Terminal terminal;

  @Option(
      names = "--by",
      paramLabel = "MEASURE",
      description = "What to even out: ownership (default), size or heat.")
  private String by = "ownership";

  @Mixin private final PlanOptions plan;

  RebalanceCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
    this.plan = new PlanOptions(options, terminal);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Measure measure = MEASURES.get(by.toLowerCase(Locale.ROOT));
    if (measure == null) {
      throw new UsageException("--by must be ownership, size or heat, not " + ValueText.quote(by));
    }
    Rebalance.Builder rebalance = Rebalance.newBuilder().setBy(measure);
    try (RingstoreClient client = options.connect()) {
      if (measure == Measure.HEAT) {
        Heat heat = client.admin().getHeat(GetHeatRequest.newBuilder().setSeconds(60).build());
        new HeatText(heat).warnings().forEach(terminal::note);
      }
      plan.run(client, StartPlanRequest.newBuilder().setRebalance(rebalance), null);
    }
    return ExitStatus.DONE;
  }
}
