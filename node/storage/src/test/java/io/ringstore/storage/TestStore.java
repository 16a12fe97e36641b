package io.ringstore.storage;

import static io.ringstore.storage.Requests.everywhere;
import static io.ringstore.storage.Requests.key;
import static io.ringstore.storage.Requests.mutation;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.RowSet;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.storage.engine.RocksEngine;
import io.ringstore.v1.Operation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A store on RocksDB with real threads, and blocking ways to use it. */
final class TestStore implements AutoCloseable {
  static final RocksEngine.Sizes SIZES = new RocksEngine.Sizes(8 << 20, 128 << 20);

  final Path directory;
  final List<RuntimeException> failures = new CopyOnWriteArrayList<>();
  volatile Metadata metadata = Requests.METADATA;
  HookedEngine engine;
  Store store;

  private final int writers;
  private final List<ExecutorService> threads = new ArrayList<>();

  TestStore(Path directory, int writers) {
    this.directory = directory;
    this.writers = writers;
    open();
  }

  /** Closing writes no checkpoint and flushes nothing, so this recovers as after a crash. */
  void reopen() {
    close();
    open();
  }

  private void open() {
    engine = new HookedEngine(RocksEngine.open(directory, SIZES));
    Stream.generate(Executors::newSingleThreadExecutor).limit(writers + 1).forEach(threads::add);
    Executor background = threads.get(writers);
    store =
        new Store(
            engine,
            () -> metadata,
            new StoreThreads(List.copyOf(threads.subList(0, writers)), background, background),
            failures::add);
  }

  Ledger ledger() {
    return store.ledger(Requests.TABLE_ID);
  }

  /** Queues a change without waking its writer. */
  CompletableFuture<Verdict> queue(RowSet rows, Change.Origin origin) {
    CompletableFuture<Verdict> verdict = new CompletableFuture<>();
    store.add(new Change(rows, origin, metadata.epoch(), Runnable::run, verdict::complete));
    return verdict;
  }

  Verdict apply(RowSet rows, Change.Origin origin) {
    return store.apply(rows, origin, metadata.epoch(), Runnable::run).join();
  }

  void write(int p, long stamp, List<Operation> operations) {
    assertThat(apply(mutation(p, stamp, operations), new Change.NewWrite(stamp)))
        .isEqualTo(Verdict.DONE);
  }

  void sealAndPurge(long micros) {
    assertThat(store.seal(Requests.TABLE_ID, everywhere(micros)).join()).isTrue();
    assertThat(store.purge(Requests.TABLE_ID, everywhere(micros)).join()).isTrue();
  }

  void sweep(long expiredMicros) {
    Sweeper sweeper = store.newSweeper();
    for (int steps = 0; sweeper.step(expiredMicros).join(); steps++) {
      assertThat(steps).as("steps of one sweep").isLessThan(10_000);
    }
  }

  List<KeyedRow> row(int p, int c) {
    return store.reader().row(metadata.table("ks.t"), key(p, c)).rows().rows();
  }

  /** Reads a span to its end, and checks that each page gets further. */
  void forEachPage(
      KeySpan span, boolean reverse, int rowLimit, long now, Consumer<StoredPage> action) {
    KeySpan rest = span;
    while (true) {
      StoredPage page = store.reader().page(metadata.table("ks.t"), rest, reverse, rowLimit, now);
      action.accept(page);
      if (page.cut() == null) {
        return;
      }
      assertThat(rest.beyond(page.cut(), reverse)).isNotEqualTo(rest);
      rest = rest.beyond(page.cut(), reverse);
    }
  }

  void assertDigestsAndCountsMatchAnAudit() {
    for (int range = 0; range < metadata.ranges().size(); range++) {
      assertThat(store.audit(ledger(), range).join().matched())
          .as("audit of range %d", range)
          .isTrue();
    }
  }

  @Override
  public void close() {
    for (ExecutorService thread : threads) {
      thread.shutdown();
      assertThat(Uninterruptibles.awaitTerminationUninterruptibly(thread, 1, TimeUnit.MINUTES))
          .isTrue();
    }
    if (!threads.isEmpty()) {
      threads.clear();
      engine.close();
    }
  }
}
