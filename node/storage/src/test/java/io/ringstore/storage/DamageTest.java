package io.ringstore.storage;

import static io.ringstore.storage.Requests.everywhere;
import static io.ringstore.storage.Requests.noise;
import static io.ringstore.storage.Requests.partition;
import static io.ringstore.storage.Requests.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Marks;
import io.ringstore.storage.engine.Engine;
import io.ringstore.storage.engine.RocksEngine;
import io.ringstore.storage.engine.StorageException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

// On a thread of its own, because a hang inside RocksDB cannot be interrupted.
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamageTest {
  private static final int PARTITIONS = 200;
  private static final int VICTIM = 120;
  private static final long NOW = 1_000;

  @TempDir Path directory;
  private TestStore disk;

  @BeforeEach
  void fill() {
    disk = new TestStore(directory.resolve("damaged"), 1);
    disk.sealAndPurge(5);
    for (int p = 0; p < PARTITIONS; p++) {
      disk.write(p, 10, List.of(put(0, "a", valueOf(p), 0)));
    }
  }

  @AfterEach
  void close() {
    disk.close();
  }

  @Test
  void aFlippedByteInATableIsNeverServedAndOnlyItsRangeIsLost() throws IOException {
    disk.reopen();
    disk.close();
    flipVictim(".sst");
    disk.reopen();

    List<Integer> readable = new ArrayList<>();
    for (int p = 0; p < PARTITIONS; p++) {
      try {
        assertThat(holds(p)).isTrue();
        readable.add(p);
      } catch (StorageException e) {
        assertThat(e.isCorruption()).isTrue();
      }
    }
    assertThat(readable).doesNotContain(VICTIM).hasSizeGreaterThan(PARTITIONS - 10);
    assertThat(disk.failures).hasSize(1);
    assertThatThrownBy(() -> disk.store.verifyFiles().join())
        .hasCauseInstanceOf(StorageException.class);
    for (boolean reverse : new boolean[] {false, true}) {
      assertThatThrownBy(
              () ->
                  disk.store
                      .reader()
                      .page(Requests.TABLE, KeySpan.ofTable(Requests.TABLE_ID), reverse, 1000, NOW))
          .isInstanceOf(StorageException.class);
    }

    salvage(true);

    // Reading backwards, RocksDB gives a row only once it has seen the entry before it.
    assertThat(IntStream.range(0, PARTITIONS).filter(this::holds))
        .isSubsetOf(readable)
        .hasSizeGreaterThanOrEqualTo(readable.size() - 1);
    int range = disk.metadata.ranges().indexOf(partition(VICTIM).token());
    assertThat(disk.ledger().standing())
        .isEqualTo(
            new Standing(
                everywhere(5),
                everywhere(5),
                Marks.of(List.of(disk.metadata.ranges().get(range)), NOW),
                0,
                0));
    assertThat(IntStream.range(0, PARTITIONS).filter(p -> !holds(p)))
        .allMatch(p -> disk.metadata.ranges().indexOf(partition(p).token()) == range);
    assertThat(disk.store.seal(Requests.TABLE_ID, everywhere(20)).join()).isFalse();
    assertThat(
            disk.store
                .recover(Requests.TABLE_ID, new int[] {range}, everywhere(4), everywhere(9))
                .join())
        .isFalse();
    assertThat(
            disk.store
                .recover(Requests.TABLE_ID, new int[] {range}, everywhere(5), everywhere(9))
                .join())
        .isTrue();
    assertThat(disk.ledger().standing())
        .isEqualTo(new Standing(everywhere(9), everywhere(5), Marks.NONE, 0, 0));
  }

  @Test
  void aFlippedByteInTheLogIsNeverServedAndEveryRangeIsLost() throws IOException {
    disk.close();
    flipVictim(".log");

    assertThatThrownBy(disk::reopen)
        .isInstanceOfSatisfying(StorageException.class, e -> assertThat(e.isCorruption()).isTrue());
    assertThatThrownBy(
            () -> RocksEngine.openDamaged(disk.directory, TestStore.SIZES, false).close())
        .isInstanceOf(StorageException.class);

    salvage(false);

    assertThat(IntStream.range(0, PARTITIONS).filter(this::holds))
        .isEqualTo(IntStream.range(0, VICTIM).boxed().toList());
    assertThat(disk.ledger().standing())
        .isEqualTo(new Standing(everywhere(5), everywhere(5), everywhere(NOW), 0, 0));

    // The rows' deletes may have been in the lost part of the log, and purged everywhere since.
    // A later write that the rebuild has fetched is no part of that.
    disk.write(PARTITIONS, NOW + 1, List.of(Requests.put(0, "a", Requests.noise(1, 10), 0)));
    assertThat(disk.store.purge(Requests.TABLE_ID, everywhere(50)).join()).isTrue();
    assertThat(IntStream.range(0, PARTITIONS).filter(this::holds)).isEmpty();
    assertThat(disk.row(PARTITIONS, 0)).hasSize(1);
    disk.reopen();
    disk.assertDigestsAndCountsMatchAnAudit();
  }

  @Test
  void aLogThatACrashCutShortLosesOnlyItsLastRecord() throws IOException {
    disk.close();
    try (RandomAccessFile log = new RandomAccessFile(onlyFile(".log").toFile(), "rw")) {
      log.setLength(log.length() - 100);
    }
    disk.reopen();

    assertThat(IntStream.range(0, PARTITIONS).filter(p -> !holds(p)))
        .containsExactly(PARTITIONS - 1);
    disk.assertDigestsAndCountsMatchAnAudit();
  }

  /** The log is in blocks of 32 KiB, and each starts with a header of 7 bytes. */
  @ParameterizedTest(name = "in the last block: {0}")
  @ValueSource(booleans = {false, true})
  void noFlippedBitInTheHeaderOfALogRecordPassesForACrash(boolean inLastBlock) throws IOException {
    disk.close();
    Path log = onlyFile(".log");
    byte[] sound = Files.readAllBytes(log);
    int header = inLastBlock ? sound.length - sound.length % (32 << 10) : 32 << 10;

    for (int bit = 0; bit < 7 * Byte.SIZE; bit++) {
      byte[] flipped = sound.clone();
      flipped[header + bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
      Files.write(log, flipped);
      assertThatThrownBy(disk::reopen, "bit %d", bit)
          .isInstanceOfSatisfying(
              StorageException.class, e -> assertThat(e.isCorruption()).isTrue());
    }
  }

  @Test
  void aDamagedRecordTypeDoesNotHangASalvage() throws IOException {
    disk.close();
    try (RandomAccessFile log = new RandomAccessFile(onlyFile(".log").toFile(), "rw")) {
      log.seek((32 << 10) + 6);
      log.write(5);
    }

    assertThatThrownBy(() -> RocksEngine.openDamaged(disk.directory, TestStore.SIZES, true).close())
        .isInstanceOf(StorageException.class);
  }

  private void salvage(boolean whole) {
    disk.close();
    Path salvaged = directory.resolve("salvaged");
    try (Engine damaged = RocksEngine.openDamaged(disk.directory, TestStore.SIZES, !whole);
        Engine fresh = RocksEngine.open(salvaged, TestStore.SIZES)) {
      assertThat(Salvage.copy(damaged, whole, fresh, disk.metadata, 1, NOW))
          .isEqualTo(whole ? 1 : disk.metadata.ranges().size());
    }
    disk = new TestStore(salvaged, 1);
    disk.assertDigestsAndCountsMatchAnAudit();
  }

  /** Whether the partition's row is there. If so, it must be as it was written. */
  private boolean holds(int p) {
    List<KeyedRow> rows = disk.row(p, 0);
    assertThat(rows).allMatch(row -> valueOf(p).equals(row.row().cell(1).value()));
    return !rows.isEmpty();
  }

  private void flipVictim(String suffix) throws IOException {
    Path file = onlyFile(suffix);
    byte[] bytes = Files.readAllBytes(file);
    bytes[Bytes.indexOf(bytes, valueOf(VICTIM).substring(0, 16).toByteArray())] ^= 1;
    Files.write(file, bytes);
  }

  private Path onlyFile(String suffix) throws IOException {
    try (Stream<Path> files = Files.list(disk.directory)) {
      return Iterables.getOnlyElement(
          files.filter(file -> file.toString().endsWith(suffix)).toList());
    }
  }

  private static ByteString valueOf(int p) {
    return noise(p, 1000);
  }
}
