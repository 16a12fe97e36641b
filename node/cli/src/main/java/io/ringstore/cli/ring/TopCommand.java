package io.ringstore.cli.ring;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.GetHeatRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringstore top}. */
@Command(
    name = "top",
    description = {
      "Name the busiest nodes, partitions and ranges of the last seconds.",
      "The rates of partitions and ranges are estimated from samples. Scans are left out."
    },
    footer = {"  ringstore top", "  ringstore top shop.orders --seconds 60 --limit 20"})
public final class TopCommand implements Runnable {
  private final GlobalOptions options;
  private final Terminal terminal;

  @Parameters(arity = "0..1", paramLabel = "KEYSPACE[.TABLE]", description = "Default: everything.")
  private String scope = "";

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "How far to look back, up to 60. Default: 10.")
  private int seconds = 10;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "How many partitions and ranges. Default: 10.")
  private int limit = 10;

  TopCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (seconds < 1 || limit < 1) {
      throw new UsageException("--seconds and --limit must be at least 1");
    }
    GetHeatRequest request =
        GetHeatRequest.newBuilder().setScope(scope).setSeconds(seconds).setLimit(limit).build();
    try (RingstoreClient client = options.connect()) {
      HeatText heat = new HeatText(client.admin().getHeat(request));
      if (options.json()) {
        terminal.out().println(heat.json());
      } else {
        heat.print(seconds, terminal.out());
      }
    }
  }
}
