package io.ringstore.chaos;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine.Option;

/** What {@code scripts/chaos} was asked for. */
final class Options {
  /** The checkout, which the script names. */
  static final Path ROOT = Path.of(requireNonNull(System.getProperty("ringstore.root")));

  @Option(names = "--minutes", paramLabel = "N", description = "How long to run. Default: 10.")
  int minutes = 10;

  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "Chooses the faults and the requests, but not their timing. Default: random.")
  long seed = ThreadLocalRandom.current().nextInt(1_000_000);

  @Option(
      names = "--soak",
      description =
          "Instead of faults, add all the load that the nodes take, and require their memory,"
              + " threads, file handles and disk use to level off.")
  boolean soak;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;
}
