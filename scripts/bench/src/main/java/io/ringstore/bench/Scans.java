package io.ringstore.bench;

import io.ringstore.cli.load.Ledger;
import io.ringstore.cli.load.Reply;
import io.ringstore.cli.load.Tally;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.HdrHistogram.Histogram;

/** Reads a whole table again and again, in parallel splits, and checks each pass. */
final class Scans {
  private Scans() {}

  /** Makes whole passes for at least {@code length}. An operation of the tally is one pass. */
  static Tally run(Store store, String keyspace, Ledger ledger, Duration length) {
    Histogram micros = new Histogram(3);
    long start = System.nanoTime();
    long now = start;
    long failed = 0;
    String lastError = null;
    do {
      long passStart = now;
      try {
        pass(store, keyspace, ledger);
        micros.recordValue((System.nanoTime() - passStart) / 1_000);
      } catch (CompletionException e) {
        failed++;
        lastError = e.getMessage();
      }
      now = System.nanoTime();
    } while (now - start < length.toNanos());
    return new Tally(Duration.ofNanos(now - start), micros, failed, lastError);
  }

  private static void pass(Store store, String keyspace, Ledger ledger) {
    TableCheck check = new TableCheck(ledger);
    Split[] splits = new Split[Options.SCAN_SPLITS];
    for (int i = 0; i < splits.length; i++) {
      splits[i] = new Split(check);
      store.scan(keyspace, i, splits[i]);
    }
    CompletableFuture.allOf(splits).join();
    check.requireComplete();
  }

  private static final class Split extends CompletableFuture<Boolean> implements Reply {
    private final TableCheck check;

    Split(TableCheck check) {
      this.check = check;
    }

    @Override
    public void row(long key, ByteBuffer value) {
      check.add(key, value);
    }

    @Override
    public void done() {
      complete(true);
    }

    @Override
    public void failed(Throwable error, boolean notApplied) {
      completeExceptionally(error);
    }
  }
}
