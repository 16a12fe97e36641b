package io.ringstore.checker;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.checker.RowHistory.RowId;
import io.ringstore.checker.RowRead.Level;
import org.junit.jupiter.api.Test;

/** Each test has a history that passes, and then one more event that breaks a promise. */
class RowHistoryTest {
  private static final long SECOND = 1_000_000;

  private final RowHistory history = new RowHistory();

  @Test
  void anAcknowledgedWriteMustBeSeenByAQuorum() {
    acknowledged(RowWrite.put(7, 0, 10 * SECOND, true));
    read(null, 0, 11, Level.ONE);
    history.check();

    read(null, 0, 12, Level.QUORUM);
    assertBroken("nothing, though a row");
  }

  @Test
  void aDeletedRowMustNotComeBack() {
    acknowledged(RowWrite.put(7, 0, 10 * SECOND, true));
    acknowledged(RowWrite.delete(20 * SECOND, true));
    read(7L, 10, 15, Level.QUORUM);
    read(null, 0, 25, Level.QUORUM);
    history.check();

    read(7L, 10, 30, Level.QUORUM);
    assertBroken("overwritten or deleted");
  }

  @Test
  void norMustAnElementWhoseWriteTimeIsNotTold() {
    acknowledged(RowWrite.put(7, 0, 10 * SECOND, true));
    acknowledged(RowWrite.delete(20 * SECOND, true));
    read(7L, 0, 15, Level.QUORUM);
    history.check();

    read(7L, 0, 30, Level.QUORUM);
    assertBroken("overwritten or deleted");
  }

  @Test
  void aWriteInDoubtMayAppearButNotVanishAgain() {
    history.add(0, 0, 0, RowWrite.put(7, 0, 10 * SECOND, true));
    read(null, 0, 11, Level.QUORUM);
    read(7L, 10, 12, Level.QUORUM);
    history.check();

    read(null, 0, 13, Level.QUORUM);
    assertBroken("nothing, though a row");
  }

  @Test
  void aWriteThatWasNotAppliedMustNotAppear() {
    RowWrite write = RowWrite.put(7, 0, 10 * SECOND, true);
    history.add(0, 0, 0, write);
    read(7L, 10, 12, Level.ONE);
    history.check();

    write.notApplied();
    assertBroken("not applied");
  }

  @Test
  void aRowMayExpireOnlyNearItsTime() {
    acknowledged(RowWrite.put(7, 10, 10 * SECOND, true));
    read(null, 0, 20, Level.QUORUM);
    history.check();

    read(null, 0, 15, Level.QUORUM);
    assertBroken("nothing, though a row");
  }

  @Test
  void aStampMustKeepToRealTime() {
    RowWrite write = RowWrite.put(7, 0, 10 * SECOND, true);
    acknowledged(write);
    history.check();

    write.stampedAt(5 * SECOND);
    assertBroken("a stamp from long before");
  }

  private void acknowledged(RowWrite write) {
    history.add(0, 0, 0, write);
    write.stampedAt(write.invoked);
    write.acknowledgedAt(write.invoked + 1);
  }

  private void read(Long value, long writtenSecond, long second, Level level) {
    long at = second * SECOND;
    history.add(new RowRead(new RowId(0, 0), value, writtenSecond * SECOND, at, at + 1, level));
  }

  private void assertBroken(String how) {
    assertThatThrownBy(history::check)
        .isInstanceOf(RowHistory.Violation.class)
        .hasMessageContaining(how);
  }
}
