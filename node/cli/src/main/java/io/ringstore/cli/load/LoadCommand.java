package io.ringstore.cli.load;

import static java.util.Objects.requireNonNullElse;

import io.ringstore.cli.load.Generator.Checks;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.Consistency;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ringstore load}. */
@Command(
    name = "load",
    description = "Put a cluster under load, and report throughput and latency.",
    footer = {
      "",
      "Workloads, with a to f in the proportions of YCSB's:",
      "  a      50%% reads, 50%% updates            write   writes only",
      "  b      95%% reads, 5%% updates             read    reads only",
      "  c      reads only                        mixed   50%% reads, 50%% writes",
      "  d      95%% recent reads, 5%% inserts      slice   100 rows of a partition",
      "  e      95%% short slices, 5%% inserts",
      "  f      50%% reads, 50%% read-modify-writes",
      "The letters favour a few hot rows; the named workloads choose rows uniformly.",
      "",
      "Failed requests are counted, and the run goes on. With --verify, the exit status is 1",
      "if a row was lost, came back after its delete, or could not be read at the end."
    })
public final class LoadCommand implements Callable<Integer> {
  private static final int VERIFY_DELETE_PERCENT = 10;
  private static final int MAX_IN_FLIGHT = 16_384;
  private static final int MAX_VALUE_BYTES = 16 << 20;
  private static final long MAX_BYTES_IN_FLIGHT = 128 << 20;
  private static final Duration PROGRESS_PERIOD = Duration.ofSeconds(1);

  private final GlobalOptions options;
  private final Terminal terminal;

  @Option(names = "--workload", paramLabel = "NAME", description = "See below. Default: a.")
  private Workload workload = Workload.A;

  @Option(names = "--seconds", paramLabel = "N", description = "How long to run. Default: 30.")
  private int seconds = 30;

  @Option(names = "--in-flight", paramLabel = "N", description = "Requests at once. Default: 256.")
  private int inFlight = 256;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description =
          "Start N operations a second, and count any wait as latency. None is dropped, so a rate"
              + " that the cluster cannot meet prolongs the run. Default: all it can.")
  private @Nullable Integer rate;

  @Option(
      names = "--verify",
      description =
          "Use fresh rows, make a tenth of the writes deletes, check every read,"
              + " and read all rows again at the end.")
  private boolean verify;

  @Option(names = "--rows", paramLabel = "N", description = "Rows to use. Default: 100000.")
  private int rows = 100_000;

  @Option(names = "--value-bytes", paramLabel = "N", description = "Value size. Default: 100.")
  private int valueBytes = 100;

  @Option(
      names = "--keyspace",
      paramLabel = "NAME",
      description = "Created if missing, with up to 3 replicas. Default: ringstore_load.")
  private String keyspace = "ringstore_load";

  LoadCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws InterruptedException {
    checkRange("--seconds", seconds, 1, Integer.MAX_VALUE);
    checkRange("--rate", requireNonNullElse(rate, 1), 1, Integer.MAX_VALUE);
    checkRange("--rows", rows, 1, Ledger.MAX_ROWS);
    checkRange("--value-bytes", valueBytes, Payloads.MIN_BYTES, MAX_VALUE_BYTES);
    checkRange(
        "--in-flight", inFlight, 1, Math.min(MAX_IN_FLIGHT, MAX_BYTES_IN_FLIGHT / valueBytes));
    try (RingstoreClient client = options.connect()) {
      return run(client);
    }
  }

  private int run(RingstoreClient client) throws InterruptedException {
    Consistency level = options.consistency();
    boolean readsAreFresh = level != Consistency.ONE && level != Consistency.LOCAL_ONE;
    Checks checks = !verify ? Checks.NONE : readsAreFresh ? Checks.FRESHNESS : Checks.CONTENT;
    // Keys that no other run uses, earlier or at the same time, start out absent.
    long firstKey =
        verify ? ThreadLocalRandom.current().nextLong(1, 1L << 39) * Ledger.MAX_ROWS : 0;
    Ledger ledger = new Ledger(firstKey, rows, valueBytes);
    LoadTable table = new LoadTable(keyspace, workload.layout(), level);
    table.create(client);
    Generator generator =
        new Generator(
            new ClientDriver(client, table),
            ledger,
            inFlight,
            checks,
            verify ? VERIFY_DELETE_PERCENT : 0);

    if (workload != Workload.WRITE) {
      Tally filled = watch("filling " + table.name(), generator.fill());
      if (filled.operations() < rows) {
        throw new CommandException("could not fill " + table.name() + ": " + filled.lastError());
      }
    }
    Duration length = Duration.ofSeconds(seconds);
    Tally tally =
        watch(
            "running",
            rate == null
                ? generator.run(workload, length)
                : generator.runAt(workload, length, rate));
    LoadReport report = new LoadReport(workload, tally);
    if (verify) {
      // A write at ONE is only sure to be seen by a read of every replica.
      LoadTable strict =
          readsAreFresh ? table : new LoadTable(keyspace, workload.layout(), Consistency.ALL);
      Generator reader =
          new Generator(new ClientDriver(client, strict), ledger, inFlight, Checks.FRESHNESS, 0);
      report.addVerification(ledger, watch("verifying", reader.readAll()));
    }
    return report.print(terminal, options.json());
  }

  private Tally watch(String phase, Run run) throws InterruptedException {
    Tally before = run.tally();
    while (!run.awaitFor(PROGRESS_PERIOD)) {
      Tally now = run.tally();
      long failed = now.failed() - before.failed();
      double period = now.elapsed().minus(before.elapsed()).toNanos() / 1e9;
      terminal.note(
          String.format(
              Locale.ROOT,
              "%s: %3d s %,9.0f ops/s%s",
              phase,
              now.elapsed().toSeconds(),
              (now.operations() - before.operations()) / period,
              failed == 0 ? "" : "; " + failed + " failed: " + now.lastError()));
      before = now;
    }
    return run.await();
  }

  private static void checkRange(String option, long value, long least, long most) {
    if (value < least || value > most) {
      throw new UsageException(
          "%s must be from %d to %d, not %d".formatted(option, least, most, value));
    }
  }
}
