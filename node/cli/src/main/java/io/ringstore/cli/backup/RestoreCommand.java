package io.ringstore.cli.backup;

import com.google.common.collect.Iterables;
import com.google.protobuf.util.Timestamps;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.RingstoreException;
import io.ringstore.v1.BackupManifest;
import io.ringstore.v1.BackupManifest.Entry;
import io.ringstore.v1.BeginRestoreRequest;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.GetClusterRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringstore backup restore}. */
@Command(
    name = "restore",
    description = "Check a backup, and put its tables in a cluster. Asks before it replaces any.",
    footer = {
      "  ringstore backup restore backups/monday",
      "  ringstore backup restore backups/monday --table shop.orders --as shop.orders_monday"
    })
final class RestoreCommand implements Callable<Integer> {
  private static final int NAMED_TABLES = 10;

  private final GlobalOptions options;
  private final Terminal terminal;

  @Parameters(paramLabel = "DIR", description = "The backup's directory.")
  private Path dir = Path.of("");

  @Mixin private final RunOptions run = new RunOptions();
  @Mixin private final RestoreOptions changes = new RestoreOptions();

  @Option(
      names = "--ignore-other-tables",
      description =
          "Check only the files of the tables to restore, to save them from a damaged backup.")
  private boolean ignoreOthers;

  RestoreCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    int parallel = run.parallel();
    Duration patience = run.patience();
    StoredBackup backup = StoredBackup.open(dir);
    BackupManifest manifest = backup.manifest();
    List<Entry> tables = changes.choose(manifest, run.scope());
    List<Entry> checked = ignoreOthers ? tables : manifest.getTablesList();
    try (Meter meter = new Meter(terminal, Summary.rows(checked))) {
      backup.verify(checked, meter);
    }
    BackupManifest.Builder restored = manifest.toBuilder().clearTables();
    try (RingstoreClient client = options.connect()) {
      Cluster cluster = client.admin().getCluster(GetClusterRequest.getDefaultInstance());
      BeginRestoreRequest request = changes.request(manifest, run.scope(), cluster);
      confirm(request.getReplaceList(), manifest);
      try (Meter meter = new Meter(terminal, Summary.rows(tables));
          Restore restore =
              new Restore(client.backup(), new Retries(patience, meter::note), request)) {
        load(restore, backup, tables, parallel, meter);
        finish(restore);
      }
      for (int i = 0; i < tables.size(); i++) {
        restored.addTables(tables.get(i).toBuilder().setTable(request.getTables(i)));
      }
    }
    Summary.report(options, "Restored from " + dir + ":", restored.build());
    return ExitStatus.DONE;
  }

  private void confirm(List<String> replaced, BackupManifest manifest) {
    if (!replaced.isEmpty()) {
      int unnamed = replaced.size() - NAMED_TABLES;
      options.confirm(
          "replace all rows of "
              + String.join(", ", Iterables.limit(replaced, NAMED_TABLES))
              + (unnamed > 0 ? " and " + unnamed + " more" : "")
              + " with those of "
              + Timestamps.toString(manifest.getStarted()));
    }
  }

  private static void load(
      Restore restore, StoredBackup backup, List<Entry> tables, int parallel, Meter meter) {
    try {
      restore.load(backup, tables, parallel, meter);
    } catch (RingstoreException | BadBackupException e) {
      throw new CommandException("the restore failed, and no table was changed: " + e.getMessage());
    }
  }

  private static void finish(Restore restore) {
    try {
      restore.finish();
    } catch (RingstoreException e) {
      throw new CommandException(
          "the restore's last step failed, so either every table was restored or none was: "
              + e.getMessage());
    }
  }
}
