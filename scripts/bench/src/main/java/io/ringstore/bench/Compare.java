package io.ringstore.bench;

import com.google.common.base.Throwables;
import io.ringstore.cli.load.Ledger;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code scripts/bench/compare}. */
@Command(
    name = "compare",
    sortOptions = false,
    usageHelpWidth = 100,
    description = {
      "Starts Ringstore and Apache Cassandra in turn, drives both with one load generator, checks"
          + " what it reads, and prints ratios. 3 nodes, RF 3, QUORUM, 256 in flight, 100-byte"
          + " values. Let nothing else use the CPU. Shorter settings are only fit for trials.",
      "The results so far are kept in " + Compare.RESULTS_SO_FAR + "."
    })
public final class Compare implements Callable<Integer> {
  static final String RESULTS_SO_FAR = "scripts/bench/target/results.json";

  private final Report report = new Report();
  private final List<String> failures = new ArrayList<>();

  @Mixin private Options options = new Options();

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  private CommandSpec spec;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private Compare() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Compare()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    PrintWriter out = spec.commandLine().getOut();
    if (options.chart != null) {
      out.print(Chart.of(options.chart));
      out.flush();
      return 0;
    }
    checkOptions();
    // Cassandra goes first, since its rate sets that of the tail row.
    List<Side> sides =
        options.store == null ? List.of(Side.CASSANDRA, Side.RINGSTORE) : List.of(options.store);
    for (Row.Setup setup : Row.Setup.values()) {
      for (Side side : sides) {
        List<Row> rows =
            options.only.stream()
                .filter(row -> row.setup(side) == setup)
                .filter(row -> side == Side.RINGSTORE || !row.isRingstoreOnly())
                .distinct()
                .sorted()
                .toList();
        if (!rows.isEmpty()) {
          attempt(side, rows, () -> measure(side, rows));
        }
      }
    }
    if (options.json) {
      out.println(report.toJson());
    } else {
      report.printTable(out);
    }
    out.flush();
    failures.forEach(System.err::println);
    return failures.isEmpty() ? 0 : 1;
  }

  private interface Measuring {
    void run() throws IOException, InterruptedException;
  }

  /** A run takes over an hour, so results are saved as they come, and a failure costs one row. */
  private void attempt(Side side, List<Row> rows, Measuring work) throws InterruptedException {
    try {
      work.run();
      Files.writeString(options.root.resolve(RESULTS_SO_FAR), report.toJson().toString());
    } catch (IOException | RuntimeException e) {
      System.err.print(Throwables.getStackTraceAsString(e));
      failures.add(side + " failed in " + rows + ": " + e);
    }
  }

  /** The rows have one setup. */
  private void measure(Side side, List<Row> rows) throws IOException, InterruptedException {
    switch (rows.get(0).setup(side)) {
      case JOIN -> {
        for (Row row : rows) {
          measureJoins(side, row);
        }
      }
      case TLS -> TlsCost.measure(options, rows, report);
      default -> measureOnOneCluster(side, rows);
    }
  }

  /** Starts the store as often as the start row needs, and measures on the last cluster. */
  private void measureOnOneCluster(Side side, List<Row> rows)
      throws IOException, InterruptedException {
    int starts = rows.contains(Row.START) ? options.repeats : 1;
    List<Duration> startTimes = new ArrayList<>();
    while (startTimes.size() < starts) {
      try (Workspace workspace = new Workspace(options.dir);
          Store store = side.start(options, workspace, rows.get(0).setup(side))) {
        startTimes.add(store.startTime());
        Trial trial = new Trial(options, side, workspace, store, startTimes);
        trial.note("started in " + store.startTime().toMillis() + " ms");
        if (startTimes.size() == starts) {
          for (Row row : rows) {
            attempt(
                side,
                List.of(row),
                () -> report.add(row, side, row.measure(trial), trial.nodes.peakResidentMib()));
          }
        }
      }
    }
  }

  private void measureJoins(Side side, Row row) throws IOException, InterruptedException {
    List<Figures> runs = new ArrayList<>();
    long peakMib = 0;
    while (runs.size() < options.repeats) {
      try (Workspace workspace = new Workspace(options.dir);
          Store store = side.start(options, workspace, Row.Setup.JOIN)) {
        Trial trial = new Trial(options, side, workspace, store, List.of(store.startTime()));
        runs.add(row.measure(trial));
        peakMib = Math.max(peakMib, trial.nodes.peakResidentMib());
      }
    }
    report.add(row, side, Figures.median(runs), peakMib);
  }

  private void checkOptions() {
    if (options.only.contains(Row.TAIL)
        && (options.tailRate == null ? options.store == Side.RINGSTORE : options.tailRate < 1)) {
      throw new ParameterException(
          spec.commandLine(), "the tail row needs Cassandra, or a --tail-rate of at least 1");
    }
    if (options.largeRows() < 1 || options.largeRows() > Ledger.MAX_ROWS) {
      throw new ParameterException(
          spec.commandLine(),
          "--large-mib times --large-factor must be at most " + (Ledger.MAX_ROWS >> 10));
    }
    if (options.joinMib < 1 || options.joinMib > Ledger.MAX_ROWS >> 10) {
      throw new ParameterException(
          spec.commandLine(), "--join-mib must be from 1 to " + (Ledger.MAX_ROWS >> 10));
    }
    if (options.repairRows < 1 || options.repairRows > Ledger.MAX_ROWS / 10) {
      throw new ParameterException(
          spec.commandLine(), "--repair-rows must be from 1 to " + Ledger.MAX_ROWS / 10);
    }
    if (IntStream.of(
            options.windows,
            options.windowSeconds,
            options.repeats,
            options.keys,
            options.transferRows)
        .anyMatch(count -> count < 1 || count > Ledger.MAX_ROWS)) {
      throw new ParameterException(
          spec.commandLine(),
          "--windows, --window, --repeats, --keys and --transfer-rows must be from 1 to "
              + Ledger.MAX_ROWS);
    }
  }
}
