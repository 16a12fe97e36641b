package io.ringstore.cli.repair;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.CheckRequest;
import io.ringstore.v1.CheckResponse;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ringstore check}. */
@Command(
    name = "check",
    description = {
      "Have every node reread its rows, and compare the replicas.",
      "Exits 1 and names what is damaged, differs or could not be checked."
    })
public final class CheckCommand implements Callable<Integer> {
  @Mixin private final Inspection inspection;

  CheckCommand(GlobalOptions options) {
    this.inspection = new Inspection(options);
  }

  @Override
  public Integer call() {
    try (RingstoreClient client = inspection.connect()) {
      CheckResponse found =
          client.admin().check(CheckRequest.newBuilder().setScope(inspection.scope()).build());
      return inspection.report(
          "Reread " + found.getRowsRead() + " rows over all replicas",
          new JsonObject().put("rows_read", found.getRowsRead()),
          found.getProblemsList());
    }
  }
}
