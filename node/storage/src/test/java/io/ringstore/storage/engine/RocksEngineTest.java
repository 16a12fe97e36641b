package io.ringstore.storage.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

class RocksEngineTest {
  @ParameterizedTest
  @CsvSource({
    "While pread offset 0 len 8192: 000012.sst: Input/output error, true",
    "While fdatasync: 000013.log: Input/output error, false",
    "While open a file for random read: 000012.sst: Too many open files, false"
  })
  void ofTheErrorsOfADiskOnlyAFailedReadIsDamage(String message, boolean damage) {
    Status status = new Status(Status.Code.IOError, Status.SubCode.None, message);

    assertThat(RocksEngine.translate(new RocksDBException(status)).isCorruption())
        .isEqualTo(damage);
  }
}
