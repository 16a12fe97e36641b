package io.ringstore.storage;

import static io.ringstore.storage.Requests.deleteBetween;
import static io.ringstore.storage.Requests.noise;
import static io.ringstore.storage.Requests.put;
import static io.ringstore.storage.Requests.withColumns;
import static io.ringstore.storage.Requests.withoutTables;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.v1.Operation;
import java.io.IOException;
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

/** What no read can see any more leaves the file system. */
@Timeout(120)
class SpaceTest {
  private static final int PARTITIONS = 8;
  private static final int ROWS = 100;
  private static final long TTL_SECONDS = 60;

  private TestStore disk;
  private long fullBytes;

  /** Column "a" is small and lasts. Column "b" has nearly all the bytes, and expires. */
  @BeforeEach
  void fill(@TempDir Path directory) throws IOException {
    disk = new TestStore(directory, 1);
    for (int p = 0; p < PARTITIONS; p++) {
      List<Operation> puts = new ArrayList<>();
      for (int c = 0; c < ROWS; c++) {
        puts.add(put(c, "b", noise((long) p * ROWS + c, 4096), TTL_SECONDS));
        puts.add(put(c, "a", noise(c, 8), 0));
      }
      disk.write(p, 10, puts);
    }
    disk.reopen();
    disk.sweep(10);
    fullBytes = bytesOnDisk();
    assertThat(fullBytes).isGreaterThan(PARTITIONS * ROWS * 4096L);
  }

  @AfterEach
  void close() {
    disk.close();
  }

  @Test
  void aDroppedTableReturnsItsSpace() throws IOException {
    disk.metadata = withoutTables(2);
    disk.reopen();
    disk.sweep(10);

    assertThat(bytesOnDisk()).isLessThan(fullBytes / 1000);
  }

  @Test
  void aDroppedColumnReturnsItsSpace() throws IOException {
    disk.metadata = withColumns(2, "a");
    disk.sweep(10);

    assertThat(bytesOnDisk()).isLessThan(fullBytes / 20);
    assertThat(disk.ledger().count(Count.ROWS)).isEqualTo(PARTITIONS * ROWS);
    disk.assertDigestsAndCountsMatchAnAudit();
  }

  @Test
  void expiredValuesReturnTheirSpaceWithNoPurgeAndNoChangeOfDigest() throws IOException {
    int[] ranges = IntStream.range(0, disk.metadata.ranges().size()).toArray();
    long digest = disk.ledger().digest(ranges);
    disk.sweep(10 + TTL_SECONDS * Requests.SECOND);

    assertThat(bytesOnDisk()).isLessThan(fullBytes / 20);
    assertThat(disk.ledger().digest(ranges)).isEqualTo(digest);
    disk.assertDigestsAndCountsMatchAnAudit();
  }

  @ParameterizedTest(name = "by range: {0}")
  @ValueSource(booleans = {false, true})
  void deletedRowsAndTheirPurgedTombstonesReturnTheirSpace(boolean byRange) throws IOException {
    for (int p = 0; p < PARTITIONS; p++) {
      disk.write(
          p,
          20,
          byRange
              ? List.of(deleteBetween(0, ROWS))
              : IntStream.range(0, ROWS).mapToObj(Requests::delete).toList());
    }
    disk.sealAndPurge(19);
    disk.sweep(20);
    assertThat(disk.ledger().count(Count.TOMBSTONES))
        .isEqualTo(byRange ? PARTITIONS : PARTITIONS * ROWS);

    disk.sealAndPurge(20);
    disk.sweep(20);

    assertThat(Count.values()).allMatch(count -> disk.ledger().count(count) == 0);
    assertThat(bytesOnDisk()).isLessThan(fullBytes / 100);
  }

  /**
   * RocksDB's tables and logs. It removes replaced files in the background, so it is closed first.
   */
  private long bytesOnDisk() throws IOException {
    disk.close();
    try (Stream<Path> files = Files.list(disk.directory)) {
      return files
          .filter(file -> file.toString().matches(".*\\.(sst|log)"))
          .mapToLong(file -> file.toFile().length())
          .sum();
    } finally {
      disk.reopen();
    }
  }
}
