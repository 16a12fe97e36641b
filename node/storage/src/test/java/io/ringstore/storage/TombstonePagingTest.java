package io.ringstore.storage;

import static io.ringstore.storage.Requests.delete;
import static io.ringstore.storage.Requests.key;
import static io.ringstore.storage.Requests.mutation;
import static io.ringstore.storage.Requests.noise;
import static io.ringstore.storage.Requests.number;
import static io.ringstore.storage.Requests.partition;
import static io.ringstore.storage.Requests.put;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.RangeDeletes;
import io.ringstore.model.row.RowSet;
import io.ringstore.peer.v1.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class TombstonePagingTest {
  private static final int DELETED = 1_000_000;

  @Test
  void pagesOverAMillionDeletedRowsAreBoundedAndTheLiveRowArrivesOnce(@TempDir Path directory) {
    try (TestStore disk = new TestStore(directory, 1)) {
      byte[] tombstone = mutation(0, 10, List.of(delete(0))).rows().get(0).bytes();
      Key partition = partition(0);
      for (int first = 0; first < DELETED; first += 20_000) {
        List<KeyedRow> rows =
            IntStream.range(first, first + 20_000)
                .mapToObj(
                    c ->
                        KeyedRow.wrap(
                            Requests.TABLE.keys().row(partition, List.of(number(c))), tombstone))
                .toList();
        assertThat(disk.apply(new RowSet(rows, RangeDeletes.NONE), new Change.NewWrite(10)))
            .isEqualTo(Verdict.DONE);
      }
      disk.write(0, 20, List.of(put(DELETED, "a", noise(0, 8), 0)));

      List<Key> live = new ArrayList<>();
      List<Integer> sizes = new ArrayList<>();
      disk.forEachPage(
          KeySpan.startingWith(partition),
          false,
          1,
          30,
          page -> {
            assertThat(page.rows().size()).isLessThanOrEqualTo(Limits.PAGE_BYTES);
            sizes.add(page.rows().rows().size());
            page.rows().rows().stream()
                .filter(row -> row.row().isLive(30))
                .forEach(row -> live.add(row.key()));
          });

      assertThat(live).containsExactly(key(0, DELETED));
      assertThat(sizes).allMatch(size -> size <= Limits.PAGE_TOMBSTONES);
      assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(DELETED + 1);

      // So many changes have filled the journal, which makes this a checkpoint and a journal.
      disk.reopen();
      assertThat(disk.ledger().count(Count.TOMBSTONES)).isEqualTo(DELETED);
    }
  }
}
