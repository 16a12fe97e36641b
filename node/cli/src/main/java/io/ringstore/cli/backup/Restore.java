package io.ringstore.cli.backup;

import io.ringstore.client.BackupClient;
import io.ringstore.client.RingstoreException;
import io.ringstore.v1.BackupManifest.Entry;
import io.ringstore.v1.BeginRestoreRequest;
import io.ringstore.v1.BeginRestoreResponse;
import io.ringstore.v1.LoadBlockRequest;
import io.ringstore.v1.RestoreId;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** One restore that has begun. Closed or interrupted before it is finished, it is abandoned. */
final class Restore implements AutoCloseable {
  /** Several tries fit in the five minutes that the cluster allows. */
  private static final long RENEW_SECONDS = 60;

  private final BackupClient client;
  private final Retries retries;
  private final BeginRestoreResponse begun;
  private final ScheduledExecutorService renewals = Executors.newSingleThreadScheduledExecutor();
  private final Thread onSignal = new Thread(this::abandon);
  private volatile boolean finished;

  Restore(BackupClient client, Retries retries, BeginRestoreRequest request) {
    this.client = client;
    this.retries = retries;
    begun = retries.call(() -> client.beginRestore(request));
    finished = !begun.hasRestore();
    Runtime.getRuntime().addShutdownHook(onSignal);
    var unused =
        renewals.scheduleWithFixedDelay(
            () -> tryTo(client::renewRestore), RENEW_SECONDS, RENEW_SECONDS, TimeUnit.SECONDS);
  }

  /**
   * {@code tables} are in the order of the request's. {@code onBlock} runs on several threads, and
   * hears how many rows each block had.
   */
  void load(StoredBackup backup, List<Entry> tables, int parallel, LongConsumer onBlock) {
    for (int i = 0; i < tables.size(); i++) {
      LoadBlockRequest empty =
          LoadBlockRequest.newBuilder()
              .setTableId(begun.getTableIds(i))
              .setEpoch(begun.getEpoch())
              .build();
      backup.read(
          tables.get(i),
          parallel,
          block -> {
            LoadBlockRequest request = empty.toBuilder().setRows(block).build();
            onBlock.accept(retries.call(() -> client.loadBlock(request)).getRowCount());
            retries.noteUnderWay();
          });
    }
  }

  void finish() {
    if (!finished) {
      retries.call(() -> client.finishRestore(begun.getRestore()));
      finished = true;
    }
  }

  @Override
  public void close() {
    renewals.shutdownNow();
    abandon();
    try {
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException e) {
      // A signal came, and the hook is running.
    }
  }

  private void abandon() {
    tryTo(client::abandonRestore);
  }

  private void tryTo(Consumer<RestoreId> call) {
    try {
      if (!finished) {
        call.accept(begun.getRestore());
      }
    } catch (RingstoreException e) {
      // The cluster abandons a restore that it does not hear from, and the next block finds that
      // out.
    }
  }
}
