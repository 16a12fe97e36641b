package io.ringstore.cli.backup;

import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.BackupManifest;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringstore backup create}. */
@Command(
    name = "create",
    description = "Copy the schema and rows of a running cluster to a directory on this machine.",
    footer = {
      "  ringstore backup create backups/monday",
      "  ringstore backup create orders --table shop.orders"
    })
final class CreateCommand implements Callable<Integer> {
  private static final Duration REPAIR_TIMEOUT = Duration.ofDays(1);

  private final GlobalOptions options;
  private final Terminal terminal;

  @Parameters(paramLabel = "DIR", description = "A new or empty directory.")
  private Path dir = Path.of("");

  @Mixin private final RunOptions run = new RunOptions();

  @Option(
      names = "--accept-quorum",
      description =
          "If a replica is down, go on without the writes at one, local-one and local-quorum that only it may hold.")
  private boolean acceptQuorum;

  CreateCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws AccessDeniedException {
    BackupManifest manifest;
    try (RingstoreClient client = options.connect();
        RingstoreClient patient = options.clientBuilder().adminTimeout(REPAIR_TIMEOUT).build();
        Meter meter = new Meter(terminal, 0)) {
      Retries retries = new Retries(run.patience(), meter::note);
      Gatherer gatherer =
          new Gatherer(patient.backup(), run.scope(), acceptQuorum, retries, meter::note);
      manifest =
          new Backup(client.backup(), gatherer, retries, run.parallel(), meter, meter::note)
              .takeInto(dir);
    } catch (AccessDeniedException e) {
      throw e;
    } catch (IOException e) {
      throw new CommandException("could not write the backup to " + dir + ": " + e.getMessage());
    }
    Summary.report(options, "Backed up to " + dir + ":", manifest);
    return ExitStatus.DONE;
  }
}
