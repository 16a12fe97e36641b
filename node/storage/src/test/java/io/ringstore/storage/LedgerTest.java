package io.ringstore.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.v1.Member;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a store says of itself without reading rows, while commits and new rings go by. */
class LedgerTest {
  private static final ByteString VALUE = ByteString.copyFromUtf8("v");

  @TempDir Path directory;
  private TestStore disk;

  @BeforeEach
  void open() {
    disk = new TestStore(directory, 1);
  }

  @AfterEach
  void close() {
    disk.close();
  }

  @Test
  void aPartitionHasNoTallyWhileACommitToItIsUnderWay() {
    KeySpan partition = KeySpan.startingWith(Requests.partition(1));
    List<OptionalLong> during = new CopyOnWriteArrayList<>();
    disk.engine.beforeCommit =
        () -> {
          during.add(disk.store.reader().tally(partition));
          during.add(disk.store.reader().page(Requests.TABLE, partition, false, 10, 0).tally());
        };

    disk.write(1, 10, List.of(Requests.put(0, "a", VALUE, 0)));

    assertThat(during).containsExactly(OptionalLong.empty(), OptionalLong.empty());
    assertThat(disk.store.reader().tally(partition)).hasValue(disk.row(1, 0).get(0).hash());
  }

  @ParameterizedTest(name = "crash before the store hears of the ring: {0}")
  @ValueSource(booleans = {false, true})
  void aRangeDeleteHoldsThroughANewRingAndCrashesBetweenItsAudits(boolean crashFirst) {
    disk.write(1, 10, List.of(Requests.put(0, "a", VALUE, 0)));
    disk.write(1, 20, List.of(Requests.deleteBetween(0, 5)));
    // An earlier ring leaves a checkpoint; the next cuts the partition's range just before it.
    adopt(withToken(7), false);
    auditAll();
    adopt(withToken(Requests.partition(1).token() - 1), crashFirst);

    for (int range : disk.ledger().unaudited()) {
      disk.store.audit(disk.ledger(), range).join();
      disk.reopen();
      assertThat(disk.row(1, 0)).noneMatch(row -> row.row().isLive(0));
    }

    auditAll();
    disk.assertDigestsAndCountsMatchAnAudit();
    assertThat(disk.ledger().count(Count.RANGE_DELETES)).isEqualTo(1);
  }

  @Test
  void aDroppedColumnIsSweptFromARangeThatANewRingHasJustCut() {
    disk.write(1, 10, List.of(Requests.put(0, "b", Requests.noise(0, 4096), 0)));
    disk.metadata = Requests.withColumns(2, "a");
    adopt(withToken(Requests.partition(1).token() - 1), false);

    disk.sweep(10);
    auditAll();
    disk.sweep(10);

    assertThat(disk.ledger().count(Count.BYTES)).isLessThan(4096L);
    disk.assertDigestsAndCountsMatchAnAudit();
  }

  @Test
  void aDeleteOverTooManyEarlierOnesIsRefusedAndItsHalvesAreNot() {
    int deletes = Limits.REPLACED_RANGE_DELETES + Limits.OPERATIONS;
    for (int first = 0; first < deletes; first += Limits.OPERATIONS) {
      disk.write(
          1,
          10,
          IntStream.range(first, first + Limits.OPERATIONS)
              .mapToObj(i -> Requests.deleteBetween(2 * i, 2 * i))
              .toList());
    }

    assertThat(
            disk.apply(
                Requests.mutation(1, 20, List.of(Requests.deleteBetween(0, 2 * deletes))),
                new Change.NewWrite(20)))
        .isEqualTo(Verdict.TOO_LARGE);
    disk.write(1, 21, List.of(Requests.deleteBetween(0, deletes)));
    disk.write(1, 22, List.of(Requests.deleteBetween(0, 2 * deletes)));

    assertThat(disk.ledger().count(Count.RANGE_DELETES)).isEqualTo(1);
  }

  private Metadata withToken(long token) {
    ClusterState.Builder state = disk.metadata.state().toBuilder();
    Member.Builder member = state.getClusterBuilder().getMembersBuilder(0);
    List<Long> tokens =
        Stream.concat(member.getTokensList().stream(), Stream.of(token)).sorted().toList();
    member.clearTokens().addAllTokens(tokens);
    return disk.metadata.advance(state.build());
  }

  private void adopt(Metadata next, boolean crashFirst) {
    if (crashFirst) {
      disk.metadata = next;
      disk.reopen();
    } else {
      disk.store.adopt(next, () -> disk.metadata = next);
    }
  }

  private void auditAll() {
    Arrays.stream(disk.ledger().unaudited())
        .forEach(range -> disk.store.audit(disk.ledger(), range).join());
  }
}
