package io.ringstore.cli.backup;

import io.ringstore.cli.shell.AmountText;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.TextTable;
import io.ringstore.v1.BackupManifest;
import io.ringstore.v1.BackupManifest.Entry;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ringstore backup}. */
@Command(
    name = "backup",
    description = "Take a backup, check one, or restore one.",
    subcommands = {CreateCommand.class, BackupCommand.Verify.class, RestoreCommand.class})
public final class BackupCommand {
  private BackupCommand() {}

  @Command(
      name = "verify",
      description = "Check every byte and row of a backup, and list its tables. Needs no cluster.")
  static final class Verify implements Callable<Integer> {
    private final GlobalOptions options;
    private final Terminal terminal;

    @Parameters(paramLabel = "DIR", description = "The backup's directory.")
    private Path dir = Path.of("");

    Verify(GlobalOptions options, Terminal terminal) {
      this.options = options;
      this.terminal = terminal;
    }

    @Override
    public Integer call() {
      StoredBackup backup = StoredBackup.open(dir);
      BackupManifest manifest = backup.manifest();
      try (Meter meter = new Meter(terminal, Summary.rows(manifest.getTablesList()))) {
        backup.verify(manifest.getTablesList(), meter);
      }
      if (!options.json()) {
        TextTable list = new TextTable("Table", "Rows", "Size").alignRight(1, 2);
        for (Entry entry : manifest.getTablesList()) {
          list.add(
              entry.getTable().getName(),
              Long.toString(entry.getRows()),
              AmountText.size(entry.getBytes()));
        }
        list.print(terminal.out());
      }
      Summary.report(options, "The backup is whole:", manifest);
      return ExitStatus.DONE;
    }
  }
}
