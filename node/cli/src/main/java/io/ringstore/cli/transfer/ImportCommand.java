package io.ringstore.cli.transfer;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.TtlText;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.RingstoreClient;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.GetTableRequest;
import io.ringstore.v1.MutateRequest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringstore import}. */
@Command(
    name = "import",
    description = {
      "Write the rows of a CSV or JSON Lines file to a table.",
      "The table must exist, and a CSV file needs a header that names its columns.",
      "It stops at the first bad row, and says what it wrote. Running it again is safe."
    },
    footer = {
      "  ringstore import shop.orders orders.csv --dry-run",
      "  ringstore import shop.orders orders.jsonl --ttl 30d"
    })
public final class ImportCommand implements Callable<Integer> {
  private final GlobalOptions options;
  private final Terminal terminal;

  @Parameters(index = "0", paramLabel = "TABLE", description = "The table, as KEYSPACE.TABLE.")
  private String tableName = "";

  @Parameters(index = "1", paramLabel = "FILE", description = "The file; - is standard input.")
  private String file = "";

  @Option(names = "--dry-run", description = "Report every bad row, and write nothing.")
  private boolean dryRun;

  @Option(names = "--skip-bad-rows", description = "Report bad rows and go on; still exits 2.")
  private boolean skipBadRows;

  @Option(names = "--skip-nulls", description = "Leave a cell as it is where the file has null.")
  private boolean skipNulls;

  @Option(
      names = "--ttl",
      paramLabel = "TIME",
      converter = TtlText.class,
      description = "Expire the rows after this long, such as 30d. Default: the table's TTL.")
  private @Nullable Long ttlSeconds;

  @Mixin private ReadOptions reading = new ReadOptions();

  ImportCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (ttlSeconds != null) {
      Limits.checkTtl(ttlSeconds);
    }
    if (file.equals("-")) {
      return importFrom(terminal.in(), 0);
    }
    Path path = Path.of(file);
    if (Files.isDirectory(path)) {
      throw new UsageException(file + " is a directory; import takes one file");
    }
    try (InputStream stream = Files.newInputStream(path)) {
      return importFrom(stream, Files.size(path));
    }
  }

  private int importFrom(InputStream stream, long bytes) throws IOException {
    try (RingstoreClient client = options.connect()) {
      TableSchema table =
          TableSchema.of(
              client.schema().getTable(GetTableRequest.newBuilder().setName(tableName).build()));
      MutateRequest template =
          MutateRequest.newBuilder()
              .setTable(tableName)
              .setConsistency(options.consistency())
              .build();
      Tally tally = new Tally(tableName, dryRun);
      WriteWindow window =
          new WriteWindow(
              template, dryRun ? CompletableFuture::completedFuture : client::mutateAsync, tally);
      Import run =
          new Import(terminal, new Progress(terminal, true, bytes), options.json(), window, tally);
      Thread onSignal = new Thread(run::interrupt, "import-summary");
      Runtime.getRuntime().addShutdownHook(onSignal);
      try {
        return run.copy(
            new Input(file, stream, reading.encoding),
            reading,
            new RowWrites(table, skipNulls, ttlSeconds),
            skipBadRows || dryRun);
      } finally {
        removeHook(onSignal);
      }
    }
  }

  private static void removeHook(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The process is ending already, and the hook has printed the summary.
    }
  }
}
