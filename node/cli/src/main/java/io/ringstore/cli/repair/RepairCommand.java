package io.ringstore.cli.repair;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.RepairRequest;
import io.ringstore.v1.RepairResponse;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ringstore repair}. */
@Command(
    name = "repair",
    description = {
      "Bring replicas into agreement now, rather than soon.",
      "Nodes do this by themselves all the time. Exits 1 and names what could not be repaired."
    })
public final class RepairCommand implements Callable<Integer> {
  private final GlobalOptions options;

  @Mixin private final Inspection inspection;

  @Option(
      names = "--accept-data-loss",
      description =
          "Serve damaged ranges that have no other replica, without their lost rows. Asks first.")
  private boolean acceptDataLoss;

  RepairCommand(GlobalOptions options) {
    this.options = options;
    this.inspection = new Inspection(options);
  }

  @Override
  public Integer call() {
    if (acceptDataLoss) {
      options.confirm("give up the lost rows of damaged ranges that have no other replica");
    }
    RepairRequest request =
        RepairRequest.newBuilder()
            .setScope(inspection.scope())
            .setAcceptDataLoss(acceptDataLoss)
            .build();
    try (RingstoreClient client = inspection.connect()) {
      RepairResponse done = client.admin().repair(request);
      return inspection.report(
          "Read " + done.getRowsRead() + " rows and copied " + done.getRowsCopied(),
          new JsonObject()
              .put("rows_read", done.getRowsRead())
              .put("rows_copied", done.getRowsCopied())
              .put("bytes_sent", done.getBytesSent()),
          done.getProblemsList());
    }
  }
}
