package io.ringstore.storage;

import static io.ringstore.storage.Requests.delete;
import static io.ringstore.storage.Requests.deleteBetween;
import static io.ringstore.storage.Requests.everywhere;
import static io.ringstore.storage.Requests.key;
import static io.ringstore.storage.Requests.partition;
import static io.ringstore.storage.Requests.put;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.request.Mutation;
import io.ringstore.model.request.RowPresenter;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.RowSet;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Projection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random writes, sweeps, purges and restarts, with every read compared to a {@link PlainTable}. */
@Timeout(120)
class StoreModelTest {
  private static final int STEPS = 400;
  private static final long SECOND = Requests.SECOND;
  private static final KeySpan EVERYTHING = KeySpan.ofTable(Requests.TABLE_ID);

  @TempDir Path directory;
  private final PlainTable model = new PlainTable();
  private Random random;
  private TestStore disk;
  private long now = 100 * SECOND;
  private long purged;
  private int mostRangeDeletes;

  @AfterEach
  void close() {
    disk.close();
  }

  @ParameterizedTest(name = "seed {0}, {1} writer(s)")
  @CsvSource({"1, 1", "2, 3", "3, 1", "4, 3"})
  void theStoreReadsAsAPlainTableAndItsDigestsStayExact(long seed, int writers) {
    random = new Random(seed);
    disk = new TestStore(directory.resolve("store"), writers);

    for (int step = 0; step < STEPS; step++) {
      writeSome();
      maintain();
      compareASlice();
      compareARow();
      if (step % 20 == 0) {
        compareEverything();
      }
      mostRangeDeletes = Math.max(mostRangeDeletes, (int) disk.ledger().count(Count.RANGE_DELETES));
    }

    assertThat(mostRangeDeletes).as("more range deletes than a small page holds").isGreaterThan(40);
    assertACopyGetsTheSameDigests(4 - writers);
    now += 1000 * SECOND;
    disk.sealAndPurge(now);
    disk.sweep(now);
    assertThat(disk.ledger().count(Count.ROWS)).isEqualTo(compareEverything()).isPositive();
    assertThat(List.of(Count.TOMBSTONES, Count.EXPIRING, Count.RANGE_DELETES))
        .allMatch(count -> disk.ledger().count(count) == 0);
    assertThat(disk.failures).isEmpty();
  }

  /** Several changes that share a turn, sometimes while a sweep is running. */
  private void writeSome() {
    CompletableFuture<Boolean> sweepStep = CompletableFuture.completedFuture(false);
    Sweeper sweeper = disk.store.newSweeper();
    if (random.nextInt(8) == 0) {
      sweepStep = sweeper.step(now);
    }
    List<CompletableFuture<Verdict>> verdicts = new ArrayList<>();
    for (int i = random.nextInt(5); i >= 0; i--) {
      verdicts.add(
          random.nextInt(4) > 0
              ? disk.queue(randomWrite(), new Change.NewWrite(now))
              : disk.queue(
                  randomWrite().merge(randomWrite()).merge(randomWrite()),
                  new Change.Copied(everywhere(purged))));
    }
    disk.store.wake();
    assertThat(verdicts).allMatch(verdict -> verdict.join() == Verdict.DONE);
    while (sweepStep.join()) {
      sweepStep = sweeper.step(now);
    }
  }

  /** Half go to partition 0. Some are back-dated, but not to before the purge, and no two tie. */
  private RowSet randomWrite() {
    now += SECOND;
    long timestamp =
        now - random.nextInt((int) Math.min(60, (now - purged) / SECOND)) * (SECOND + 1L);
    int p = random.nextBoolean() ? 0 : random.nextInt(PlainTable.PARTITIONS);
    int c = random.nextInt(PlainTable.ROWS);
    int kind = random.nextInt(100);
    Operation operation;
    if (kind < 65) {
      String column = random.nextBoolean() ? "a" : "b";
      long ttl = random.nextInt(3) == 0 ? 1 + random.nextInt(200) : 0;
      operation = put(c, column, ByteString.copyFromUtf8("v" + now), ttl);
      model.put(p, c, column, "v" + now, timestamp, ttl == 0 ? Long.MAX_VALUE : now + ttl * SECOND);
    } else {
      int last =
          kind < 75 ? c : Math.min(PlainTable.ROWS - 1, c + random.nextInt(kind < 99 ? 4 : 80));
      operation = kind < 75 ? delete(c) : deleteBetween(c, last);
      model.delete(p, c, last, timestamp);
    }
    return Mutation.compile(
        Requests.TABLE,
        partition(p),
        MutateRequest.newBuilder().addOperations(operation).setTimestampMicros(timestamp).build(),
        now);
  }

  private void maintain() {
    switch (random.nextInt(70)) {
      case 0 -> {
        purged = Math.max(purged, now - random.nextInt(100) * SECOND);
        disk.sealAndPurge(purged);
      }
      case 1 -> {
        disk.reopen();
        disk.assertDigestsAndCountsMatchAnAudit();
      }
      case 2 -> {
        // Sweeping away a table that is gone writes a checkpoint.
        disk.store.ledger(Requests.TABLE_ID + 1);
        disk.sweep(now);
      }
      default -> {}
    }
  }

  private void compareASlice() {
    int p = random.nextBoolean() ? 0 : random.nextInt(PlainTable.PARTITIONS);
    int first = random.nextInt(PlainTable.ROWS / 2);
    int last = random.nextInt(first, PlainTable.ROWS);
    assertThat(readPaged(new KeySpan(key(p, first), key(p, last + 1))))
        .isEqualTo(model.read(p, first, last, now));
  }

  private void compareARow() {
    int c = random.nextInt(PlainTable.ROWS);
    assertThat(live(disk.row(0, c))).isEqualTo(model.read(0, c, c, now));
    StoredPage cached = disk.store.reader().cachedRow(Requests.TABLE, key(0, c));
    if (cached != null) {
      assertThat(live(cached.rows().rows())).isEqualTo(model.read(0, c, c, now));
    }
  }

  @CanIgnoreReturnValue
  private int compareEverything() {
    List<String> expected =
        IntStream.range(0, PlainTable.PARTITIONS)
            .boxed()
            .sorted(Comparator.comparing(Requests::partition))
            .flatMap(p -> model.read(p, 0, PlainTable.ROWS - 1, now).stream())
            .toList();
    assertThat(readPaged(EVERYTHING)).isEqualTo(expected);
    disk.assertDigestsAndCountsMatchAnAudit();
    return expected.size();
  }

  /** Small pages, in either direction, carry every row and every delete. */
  private void assertACopyGetsTheSameDigests(int writers) {
    disk.sweep(now);
    try (TestStore copy = new TestStore(directory.resolve("copy"), writers)) {
      disk.forEachPage(
          EVERYTHING,
          random.nextBoolean(),
          7,
          now,
          page ->
              assertThat(copy.apply(page.rows(), new Change.Copied(page.marks())))
                  .isEqualTo(Verdict.DONE));
      for (int range = 0; range < disk.metadata.ranges().size(); range++) {
        assertThat(copy.ledger().segmentDigests(range))
            .isEqualTo(disk.ledger().segmentDigests(range));
      }
    }
  }

  private List<String> readPaged(KeySpan span) {
    boolean reverse = random.nextBoolean();
    int limit = random.nextBoolean() ? 1 + random.nextInt(3) : 16;
    List<String> rows = new ArrayList<>();
    disk.forEachPage(
        span,
        reverse,
        limit,
        now,
        page -> {
          List<String> live = live(page.rows().rows());
          assertThat(live).hasSizeLessThanOrEqualTo(limit);
          rows.addAll(reverse ? 0 : rows.size(), live);
        });
    return rows;
  }

  private List<String> live(List<KeyedRow> rows) {
    RowPresenter presenter = new RowPresenter(Requests.TABLE, Projection.getDefaultInstance(), now);
    return rows.stream()
        .map(presenter::present)
        .filter(Objects::nonNull)
        .map(
            row ->
                row.getValues(0).getIntValue()
                    + " "
                    + row.getValues(1).getIntValue()
                    + " "
                    + row.getValues(2).getBlobValue().toStringUtf8()
                    + " "
                    + row.getValues(3).getBlobValue().toStringUtf8())
        .toList();
  }
}
