package io.ringstore.cli.backup;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.client.BackupClient;
import io.ringstore.cluster.metadata.RestoreTransition;
import io.ringstore.v1.BackupManifest;
import io.ringstore.v1.BackupManifest.Entry;
import io.ringstore.v1.GatherWritesResponse;
import io.ringstore.v1.ReadBlockRequest;
import io.ringstore.v1.ReadBlockResponse;
import io.ringstore.v1.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Takes one backup: table after table, each in several shares at once. */
final class Backup {
  private static final int ATTEMPTS = 5;

  /** Ends the reading of a table whose rows so far are of no use. */
  private static final class TableChanged extends RuntimeException {
    private static final long serialVersionUID = 1;
    final ReadBlockResponse.Changed change;

    TableChanged(ReadBlockResponse.Changed change) {
      super(null, null, false, false);
      this.change = change;
    }
  }

  private final BackupClient client;
  private final Gatherer gatherer;
  private final Retries retries;
  private final int parallel;
  private final LongConsumer onRows;
  private final Consumer<String> notes;

  /** {@code onRows} runs on several threads. */
  Backup(
      BackupClient client,
      Gatherer gatherer,
      Retries retries,
      int parallel,
      LongConsumer onRows,
      Consumer<String> notes) {
    this.client = client;
    this.gatherer = gatherer;
    this.retries = retries;
    this.parallel = parallel;
    this.onRows = onRows;
    this.notes = notes;
  }

  @CanIgnoreReturnValue
  BackupManifest takeInto(Path dir) throws IOException {
    try (NewBackup target = new NewBackup(dir)) {
      GatherWritesResponse start = gatherer.begin();
      BackupManifest.Builder manifest =
          BackupManifest.newBuilder()
              .setFormatVersion(Manifests.FORMAT_VERSION)
              .setClusterId(start.getClusterId())
              .setStarted(start.getTime())
              .addAllKeyspaces(start.getKeyspacesList());
      for (Table table : start.getTablesList()) {
        copy(table, start.getEpoch(), target, ATTEMPTS).ifPresent(manifest::addTables);
      }
      if (manifest.getTablesCount() == 0 && start.getTablesCount() > 0) {
        throw new CommandException("every table was dropped during the backup");
      }
      target.finish(manifest.setCoverage(gatherer.coverage()).build());
      return manifest.build();
    }
  }

  /** Gives nothing if the table is dropped meanwhile. */
  private Optional<Entry> copy(Table table, long epoch, NewBackup target, int attempts)
      throws IOException {
    // Better no backup than one that cannot be restored. This also vouches for the file's name.
    var unused = RestoreTransition.definition(table);
    ReadBlockRequest request =
        ReadBlockRequest.newBuilder()
            .setTable(table)
            .setEpoch(epoch)
            .setSplitCount(parallel)
            .build();
    ReadBlockResponse.Changed change;
    try (RowsWriter file = target.newTable(table)) {
      Workers.run(parallel, share -> copyShare(request.toBuilder().setSplitIndex(share), file));
      return Optional.of(file.finish());
    } catch (TableChanged e) {
      change = e.change;
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    }
    target.dropLastTable();
    if (!change.hasTable()) {
      notes.accept(table.getName() + " was dropped during the backup, and is left out.");
      return Optional.empty();
    }
    if (attempts == 1) {
      throw new CommandException(table.getName() + " kept being truncated or altered; try again");
    }
    notes.accept(table.getName() + " was truncated or altered, and is read again.");
    return copy(change.getTable(), change.getEpoch(), target, attempts - 1);
  }

  private void copyShare(ReadBlockRequest.Builder request, RowsWriter file) {
    while (true) {
      request.setPlan(gatherer.plan());
      ReadBlockResponse response = retries.call(() -> client.readBlock(request.build()));
      if (response.hasChanged()) {
        throw new TableChanged(response.getChanged());
      }
      if (response.getPlanEnded()) {
        gatherer.afterPlan(request.getPlan());
        continue;
      }
      if (!response.hasBlock()) {
        throw new CommandException("the cluster gave an answer that this release does not know");
      }
      ReadBlockResponse.Block block = response.getBlock();
      if (block.getRowCount() > 0) {
        retries.noteUnderWay();
        write(block, file);
      }
      if (block.getNextPageToken().isEmpty()) {
        return;
      }
      request.setPageToken(block.getNextPageToken());
    }
  }

  private void write(ReadBlockResponse.Block block, RowsWriter file) {
    try {
      file.write(block.getRows(), block.getRowCount());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    onRows.accept(block.getRowCount());
  }
}
