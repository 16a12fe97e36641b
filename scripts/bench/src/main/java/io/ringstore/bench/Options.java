package io.ringstore.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command line, and the parts of the setup that it cannot change. */
final class Options {
  static final int NODES = 3;
  static final int IN_FLIGHT = 256;
  static final int VALUE_BYTES = 100;
  static final int SCAN_SPLITS = 8;

  /** The default of Cassandra's driver, used for both stores. */
  static final int SCAN_PAGE_ROWS = 5_000;

  /** The checkout, which the launcher names. */
  final Path root = Path.of(System.getProperty("ringstore.root", "."));

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "ROW",
      description = "Any of: ${COMPLETION-CANDIDATES}. Default: all.")
  List<Row> only = List.of(Row.values());

  @Option(
      names = "--store",
      paramLabel = "NAME",
      description = "Only ringstore, or only cassandra.")
  @Nullable Side store;

  @Option(names = "--json", description = "Print one JSON object instead of the table.")
  boolean json;

  @Option(
      names = "--chart",
      paramLabel = "FILE",
      description = "Measure nothing, and print the --json output in FILE as an SVG chart.")
  @Nullable Path chart;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description =
          "Load before the first row; each new kind of work gets half as much."
              + " Default: 90 for Cassandra, 45 for Ringstore.")
  @Nullable Integer warmUpSeconds;

  @Option(names = "--windows", paramLabel = "N", description = "Windows for a median. Default: 5.")
  int windows = 5;

  @Option(names = "--window", paramLabel = "SECONDS", description = "Their length. Default: 3.")
  int windowSeconds = 3;

  @Option(
      names = "--repeats",
      paramLabel = "N",
      description = "Starts, exports, repairs and joins for a median. Default: 3.")
  int repeats = 3;

  @Option(names = "--keys", paramLabel = "N", description = "Rows in a table. Default: 200000.")
  int keys = 200_000;

  @Option(
      names = "--transfer-rows",
      paramLabel = "N",
      description = "Rows to import and export. Default: 3000000.")
  int transferRows = 3_000_000;

  @Option(
      names = "--repair-rows",
      paramLabel = "N",
      description = "Rows on each node for the repair and idle rows. Default: 400000.")
  int repairRows = 400_000;

  @Option(
      names = "--join-mib",
      paramLabel = "N",
      description = "MiB of 1 KiB values on each node for the join rows. Default: 230.")
  int joinMib = 230;

  @Option(
      names = "--tail-rate",
      paramLabel = "N",
      description = "Operations a second in the tail row. Default: 70%% of Cassandra's mixed row.")
  @Nullable Integer tailRate;

  @Option(
      names = "--large-mib",
      paramLabel = "N",
      description = "Each node's memory in the large row. Default: 768.")
  int largeMib = 768;

  @Option(
      names = "--large-factor",
      paramLabel = "N",
      description = "How many times that each node stores. Default: 10.")
  double largeFactor = 10;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description =
          "Where data goes, in a new folder that is removed. Default: scripts/bench/target.")
  Path dir = root.resolve("scripts/bench/target");

  @Option(
      names = "--base-port",
      paramLabel = "PORT",
      description = "Ringstore's first port. Default: 18400.")
  int basePort = 18_400;

  int largeRows() {
    return (int) (largeFactor * largeMib * (1 << 20) / BigTables.VALUE_BYTES);
  }

  Duration window() {
    return Duration.ofSeconds(windowSeconds);
  }
}
