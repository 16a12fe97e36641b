package io.ringstore.cli.placement;

import picocli.CommandLine.Command;

/** {@code ringstore placement}. */
@Command(
    name = "placement",
    description = "Compare ways to place keys on nodes, with no cluster.",
    subcommands = CompareCommand.class)
public final class PlacementCommand {
  private PlacementCommand() {}
}
