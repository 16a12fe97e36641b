package io.ringstore.checker;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.checker.Action.Write;
import io.ringstore.checker.Change.Add;
import io.ringstore.checker.Change.Put;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each history is linearizable until its last step. */
class PartitionHistoryTest {
  private static final Answer APPLIED = new Answer.Applied(List.of());
  private static final Action ALL = new Action.Slice(false);

  private long micros;
  private final PartitionHistory history = new PartitionHistory("p", () -> micros += 1_000);

  @Test
  void aStaleReadIsShownWithWhatLedToIt() {
    run(Write.of(new Put(0, 1)), APPLIED);
    run(Write.of(new Put(0, 2)), APPLIED);
    run(new Action.Get(0), new Answer.Found(Map.of(0, 1L)));

    assertThatThrownBy(history::check)
        .hasMessage(
            """
            p is not linearizable: the longest order explains 2 of 3 answers, and ends with
                 0.000 ..      1.000 ms  r0 = 1 -> applied
                 2.000 ..      3.000 ms  r0 = 2 -> applied
            Then the rows are {0=2}, and none of these can come next:
                 4.000 ..      5.000 ms  get r0 -> {0=1}, expected {0=2}\
            """);
  }

  @Test
  void overlappingWritesTakeEitherOrderButOnlyOne() {
    PartitionHistory.Entry slow = history.begin(Write.of(new Put(0, 1)));
    run(Write.of(new Put(0, 2)), APPLIED);
    slow.answered(APPLIED);
    see(Map.of(0, 1L));

    assertBrokenBy(ALL, new Answer.Found(Map.of(0, 2L)));
  }

  @Test
  void aWriteInDoubtMayComeLateOrNeverButNotTwice() {
    history.begin(Write.of(new Add(0, 5)));
    history.begin(Write.of(new Put(1, 9)));
    see(Map.of());
    run(Write.of(new Add(0, 1)), new Answer.Applied(List.of(1L)));
    see(Map.of(0, 6L));

    assertBrokenBy(ALL, new Answer.Found(Map.of(0, 11L)));
  }

  @Test
  void aWriteInDoubtMayHaveComeBeforeItsGuardStoppedHolding() {
    history.begin(Write.when(Guard.absent(0), new Put(1, 7)));
    run(Write.of(new Put(0, 1)), APPLIED);
    see(Map.of(0, 1L, 1, 7L));

    assertBrokenBy(ALL, new Answer.Found(Map.of(0, 1L)));
  }

  @Test
  void aWriteInDoubtCannotComeBeforeItWasSent() {
    see(Map.of(0, 1L));
    history.begin(Write.of(new Put(0, 1)));

    assertThatThrownBy(history::check).isInstanceOf(PartitionHistory.Violation.class);
  }

  @Test
  void aWriteThatWasNotAppliedIsNeverSeen() {
    history.begin(Write.of(new Put(0, 1))).notApplied();

    assertBrokenBy(ALL, new Answer.Found(Map.of(0, 1L)));
  }

  @Test
  void onlyOneInsertWins() {
    PartitionHistory.Entry first = history.begin(Write.when(Guard.absent(0), new Put(0, 1)));
    run(Write.when(Guard.absent(0), new Put(0, 2)), APPLIED);
    history.check();
    first.answered(APPLIED);

    assertThatThrownBy(history::check).hasMessageContaining("expected guard 0 failed");
  }

  @Test
  void aFailedGuardReturnsTheCurrentValues() {
    run(Write.of(new Put(0, 1), new Put(1, 2), new Put(2, 3)), APPLIED);
    Write guarded =
        new Write(
            List.of(new Guard(0, Guard.Test.LESS, 2), new Guard(1, Guard.Test.EQUAL, 5)),
            List.of(new Change.DeletePartition()));
    run(guarded, new Answer.Unmet(1, Map.of(0, 1L, 1, 2L)));

    assertBrokenBy(guarded, new Answer.Unmet(1, Map.of(0, 1L, 1, 4L)));
  }

  @Test
  void aWriteIsSeenWholeOrNotAtAll() {
    run(Write.of(new Put(0, 1), new Put(1, 2), new Put(2, 3)), APPLIED);
    history.begin(Write.of(new Change.DeleteRange(0, 1)));
    run(Write.of(new Change.DeleteRow(2)), APPLIED);

    assertBrokenBy(ALL, new Answer.Found(Map.of(1, 2L)));
  }

  @Test
  void aRepeatGetsTheFirstAnswer() {
    PartitionHistory.Entry add = history.begin(Write.of(new Add(0, 1)));
    add.answered(new Answer.Applied(List.of(1L)));
    add.answered(new Answer.Applied(List.of(1L)));
    history.check();
    add.answered(new Answer.Applied(List.of(2L)));

    assertThatThrownBy(history::check).hasMessageContaining("its repeat with sums [2]");
  }

  @Test
  void whatWasSeenExpiredStaysSo() {
    run(Write.of(new Put(0, 1, 5)), APPLIED);
    micros += 5_000_000;
    see(Map.of(0, 1L));
    see(Map.of());

    assertBrokenBy(ALL, new Answer.Found(Map.of(0, 1L)));
  }

  @Test
  void nothingExpiresEarly() {
    run(Write.of(new Put(0, 1, 5)), APPLIED);

    assertBrokenBy(ALL, new Answer.Found(Map.of()));
  }

  @Test
  void nothingOutlivesItsTtl() {
    run(Write.of(new Put(0, 1, 5)), APPLIED);
    micros += 7_000_000;

    assertBrokenBy(ALL, new Answer.Found(Map.of(0, 1L)));
  }

  @Test
  void aLongHistoryWithWritesInDoubtIsSearchedToTheEnd() {
    IntStream.range(0, 9).forEach(i -> history.begin(Write.of(new Put(i % 3, -1 - i))));
    for (long value = 0; value < 100; value++) {
      run(Write.of(new Put(0, value)), APPLIED);
      see(Map.of(0, value));
    }

    assertBrokenBy(ALL, new Answer.Found(Map.of(0, 98L)));
  }

  private void run(Action action, Answer answer) {
    history.begin(action).answered(answer);
  }

  private void see(Map<Integer, Long> rows) {
    run(ALL, new Answer.Found(rows));
  }

  private void assertBrokenBy(Action action, Answer answer) {
    history.check();
    run(action, answer);
    assertThatThrownBy(history::check).isInstanceOf(PartitionHistory.Violation.class);
  }
}
