package io.ringstore.storage;

import static io.ringstore.storage.Requests.delete;
import static io.ringstore.storage.Requests.everywhere;
import static io.ringstore.storage.Requests.key;
import static io.ringstore.storage.Requests.mutation;
import static io.ringstore.storage.Requests.noise;
import static io.ringstore.storage.Requests.partition;
import static io.ringstore.storage.Requests.put;
import static io.ringstore.storage.Requests.withColumns;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.request.Mutation;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RowSet;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.storage.engine.Batch;
import io.ringstore.storage.engine.StorageException;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a store refuses, and that a refusal changes nothing. */
@Timeout(120)
class AdmissionTest {
  private static final List<Operation> PUT = List.of(put(0, "a", noise(0, 8), 0));

  private TestStore disk;

  @BeforeEach
  void open(@TempDir Path directory) {
    disk = new TestStore(directory, 1);
  }

  @AfterEach
  void close() {
    disk.close();
  }

  @Test
  void aSealedStampIsRefusedAlsoAfterARestart() {
    long token = partition(0).token();
    assertThat(
            disk.store
                .seal(Requests.TABLE_ID, Marks.of(List.of(new TokenRange(token, token)), 100))
                .join())
        .isTrue();
    disk.reopen();

    assertThat(disk.apply(mutation(0, 100, PUT), new Change.NewWrite(100)))
        .isEqualTo(Verdict.SEALED);
    assertThat(disk.row(0, 0)).isEmpty();
    disk.write(0, 101, PUT);
    disk.write(1, 100, PUT);
  }

  @Test
  void aCopyThatWasReadBeforeTheMarkIsRefused() {
    disk.write(0, 10, PUT);
    StoredPage early = disk.store.reader().row(Requests.TABLE, key(0, 0));
    disk.write(0, 20, List.of(delete(0)));
    disk.sealAndPurge(30);
    disk.sweep(30);
    disk.reopen();

    assertThat(disk.apply(early.rows(), new Change.Copied(early.marks())))
        .isEqualTo(Verdict.PURGED);
    assertThat(disk.apply(early.rows(), new Change.Copied(everywhere(29))))
        .isEqualTo(Verdict.PURGED);
    assertThat(disk.row(0, 0)).isEmpty();
    assertThat(disk.apply(mutation(0, 5, PUT), new Change.Copied(everywhere(30))))
        .isEqualTo(Verdict.DONE);
  }

  @Test
  void aMarkBeyondTheSealIsRefused() {
    disk.sealAndPurge(30);

    assertThat(disk.store.purge(Requests.TABLE_ID, everywhere(31)).join()).isFalse();
    assertThat(disk.ledger().standing().marks()).isEqualTo(everywhere(30));
  }

  @Test
  void aWriteThatWaitedInTheQueuePastASchemaChangeIsStale() {
    CompletableFuture<Verdict> verdict = disk.queue(mutation(0, 10, PUT), new Change.NewWrite(10));
    disk.metadata = withColumns(2, "a");
    disk.store.wake();

    assertThat(verdict.join()).isEqualTo(Verdict.STALE);
    assertThat(disk.row(0, 0)).isEmpty();
  }

  @Test
  void aColumnAddedDuringATurnIsKeptInTheWritesThatJoinThatTurn() {
    Metadata wider = withColumns(2, "a", "b", "z");
    MutateRequest request =
        MutateRequest.newBuilder().addOperations(put(0, "z", noise(1, 8), 0)).build();
    RowSet late = Mutation.compile(wider.table("ks.t"), partition(1), request, 20);
    AtomicReference<CompletableFuture<Verdict>> verdict = new AtomicReference<>();
    disk.engine.beforeGet =
        () -> {
          disk.engine.beforeGet = () -> {};
          disk.metadata = wider;
          verdict.set(disk.queue(late, new Change.NewWrite(20)));
        };

    disk.write(0, 10, PUT);

    assertThat(verdict.get().join()).isEqualTo(Verdict.DONE);
    assertThat(disk.row(1, 0).get(0).row()).isEqualTo(late.rows().get(0).row());
  }

  @Test
  void aRowCannotOutgrowItsLimitButCanStillBeDeleted() {
    ByteString largest = ByteString.copyFrom(new byte[Limits.VALUE_BYTES]);
    disk.write(0, 10, List.of(put(1, "a", largest, 0)));

    RowSet both = mutation(0, 20, List.of(PUT.get(0), put(1, "b", largest, 0)));
    assertThat(disk.apply(both, new Change.NewWrite(20))).isEqualTo(Verdict.TOO_LARGE);
    assertThat(disk.row(0, 0)).isEmpty();
    disk.write(0, 30, List.of(delete(1)));
    assertThat(disk.ledger().count(Count.ROWS)).isZero();
  }

  @Test
  void aFailedCommitAcknowledgesNothingAndStopsWrites() {
    disk.write(0, 10, PUT);
    StorageException fault = new StorageException("the sync failed", false, null);
    disk.engine.beforeCommit =
        () -> {
          throw fault;
        };

    List<CompletableFuture<Verdict>> turn =
        Stream.of(1, 2)
            .map(p -> disk.queue(mutation(p, 20, PUT), new Change.NewWrite(20)))
            .toList();
    disk.store.wake();
    assertThat(turn).allMatch(verdict -> verdict.join() == Verdict.FAILED);

    disk.engine.beforeCommit = () -> {};
    assertThat(disk.apply(mutation(3, 30, PUT), new Change.NewWrite(30)))
        .isEqualTo(Verdict.NOT_SERVING);
    assertThatThrownBy(() -> disk.store.seal(Requests.TABLE_ID, everywhere(5)).join())
        .hasCauseInstanceOf(StorageException.class);
    assertThat(disk.failures).containsExactly(fault);
    assertThat(disk.row(0, 0)).hasSize(1);
    assertThat(disk.ledger().count(Count.ROWS)).isEqualTo(1);
    disk.reopen();
    disk.assertDigestsAndCountsMatchAnAudit();
    disk.write(3, 30, PUT);
  }

  @Test
  void anAuditNoticesAndCorrectsARowThatBypassedTheWriter() {
    KeyedRow stray = mutation(0, 10, PUT).rows().get(0);
    int range = disk.metadata.ranges().indexOf(stray.key().token());
    disk.engine.commit(new Batch().put(stray.key().bytes(), stray.bytes()));

    assertThat(disk.store.audit(disk.ledger(), range).join()).isEqualTo(new Audit(1, false));
    disk.reopen();
    assertThat(disk.ledger().digest(range)).isEqualTo(stray.hash());
    disk.assertDigestsAndCountsMatchAnAudit();
  }
}
