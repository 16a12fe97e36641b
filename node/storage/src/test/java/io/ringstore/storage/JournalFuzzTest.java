package io.ringstore.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.fuzz.Fuzzer;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.row.Marks;
import io.ringstore.storage.engine.StorageException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a store reads at its start. Only a StorageException leads to a salvage. */
class JournalFuzzTest {
  @Test
  void aJournalRecordIsReadWholeOrCalledCorrupt() {
    Delta small = new Delta(7, -1);
    Delta large = new Delta(Integer.MAX_VALUE, Long.MIN_VALUE);
    large.digest = 42;
    Arrays.fill(large.counts, Long.MIN_VALUE);

    Fuzzer.of(List.of(Delta.encode(List.of(small)), Delta.encode(List.of(large, small, large))))
        .allowing(StorageException.class, "a journal record is malformed")
        .run(
            5_000,
            input -> {
              byte[] again = Delta.encode(Delta.decode(input));
              assertThat(Delta.encode(Delta.decode(again))).isEqualTo(again);
            });
  }

  @Test
  void aStandingIsReadWholeOrCalledCorrupt() {
    Marks marks = Marks.of(List.of(new TokenRange(-9, 2), new TokenRange(5, 7)), 1_000);

    Fuzzer.of(List.of(new Standing(marks, marks, marks, 2, 3).encode()))
        .allowing(StorageException.class, ".* malformed")
        .run(
            2_000,
            input -> {
              Standing standing = Standing.decode(input);
              assertThat(Standing.decode(standing.encode())).isEqualTo(standing);
            });
  }
}
