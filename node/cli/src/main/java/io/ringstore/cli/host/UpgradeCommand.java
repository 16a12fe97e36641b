package io.ringstore.cli.host;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.UpgradeRequest;
import io.ringstore.v1.UpgradeResponse;
import picocli.CommandLine.Command;

/** {@code ringstore cluster upgrade}. */
@Command(
    name = "upgrade",
    description = {
      "Raise the feature level to the newest that every node knows. Asks first.",
      "Run it once all nodes run a new release. Until then, any of them can go back to the old one."
    })
final class UpgradeCommand implements Runnable {
  private final GlobalOptions options;

  UpgradeCommand(GlobalOptions options) {
    this.options = options;
  }

  @Override
  public void run() {
    try (RingstoreClient client = options.connect()) {
      UpgradeResponse levels =
          client.admin().upgrade(UpgradeRequest.newBuilder().setDryRun(true).build());
      boolean rises = levels.getNewLevel() > levels.getOldLevel();
      if (rises) {
        options.confirm(
            "raise the feature level from %d to %d, after which no node can go back to an older release"
                .formatted(levels.getOldLevel(), levels.getNewLevel()));
        levels = client.admin().upgrade(UpgradeRequest.getDefaultInstance());
      }
      options.report(
          (rises
                  ? "Raised the feature level to %d."
                  : "The feature level is %d, the newest that every node knows.")
              .formatted(levels.getNewLevel()),
          new JsonObject()
              .put("old_level", levels.getOldLevel())
              .put("new_level", levels.getNewLevel()));
    }
  }
}
