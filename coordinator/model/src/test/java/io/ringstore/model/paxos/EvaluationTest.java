package io.ringstore.model.paxos;

import static io.ringstore.model.Samples.assertRefused;
import static io.ringstore.model.Samples.message;
import static io.ringstore.model.Samples.number;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.model.Samples;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class EvaluationTest {
  private static final long SECOND = 1_000_000;
  private static final TableSchema TABLE =
      Samples.table("p int", "c int", "n bigint; d decimal; b blob");
  private static final Key PARTITION = TABLE.keys().partition(List.of(number(1)));
  private static final String ROW = "clustering_key { int_value: 0 } ";
  private static final String ADD =
      "operations { add { " + ROW + "columns { key: 'n' value { int_value: 5 } } } } ";
  private static final String PUT =
      "operations { put { "
          + ROW
          + "columns { key: 'n' value { int_value: 100 } } ttl_seconds: 10 } } ";
  private static final String DELETE_ALL = "operations { delete {} } ";
  private static final String IF_ABSENT = "conditions { " + ROW + "exists: false } ";

  private final SplittableRandom random = new SplittableRandom(1);
  private RowSet stored = RowSet.EMPTY;
  private long now = 100 * SECOND;
  private long mark;

  @Test
  void writesThatShareARoundEachSeeTheOnesBefore() {
    assertThat(sums(round(ADD, ADD, DELETE_ALL, ADD, PUT, ADD))).containsExactly(5L, 10L, 5L, 105L);
    assertThat(sums(round(ADD))).containsExactly(110L);
  }

  @Test
  void anAddSeesTheEarlierOperationsOfItsOwnMutation() {
    assertThat(sums(round(ADD + ADD + PUT + ADD + DELETE_ALL + ADD)))
        .containsExactly(5L, 10L, 105L, 5L);
  }

  @Test
  void aRepeatedIdGetsItsFirstAnswerInTheSameRoundAndAfterADelete() {
    String once = ADD + "request_id: 'x'";
    assertThat(sums(round(ADD, once, once))).containsExactly(5L, 10L, 10L);
    round(DELETE_ALL);
    assertThat(sums(round(once, ADD))).containsExactly(10L, 5L);
    assertThat(round(PUT + "request_id: 'x'").get(0).getFailure().getReason())
        .isEqualTo(Reason.REQUEST_ID_REUSED);
  }

  @Test
  void anUnmetConditionIsRememberedOnlyForACallersId() {
    round(PUT);
    int rows = stored.rows().size();
    assertThat(round(IF_ABSENT + ADD).get(0).getMutate().getUnmet().getRowsCount()).isEqualTo(1);
    assertThat(stored.rows()).hasSize(rows);

    String named = IF_ABSENT + ADD + "request_id: 'x'";
    assertThat(round(named, DELETE_ALL, named))
        .extracting(result -> result.getMutate().getApplied())
        .containsExactly(false, true, false);
  }

  @Test
  void theSumsOfOneMutationAreBounded() {
    String tiny =
        "operations { add { "
            + ROW
            + "columns { key: 'd' value { decimal_value: '1E-9990' } } } } ";
    String one = tiny.replace("1E-9990", "1");

    assertThat(round(tiny + one.repeat(200)).get(0).getFailure().getReason())
        .isEqualTo(Reason.LIMIT_EXCEEDED);
    assertThat(round(IF_ABSENT + tiny + one.repeat(20)).get(0).getMutate().getApplied()).isTrue();
  }

  @Test
  void theLargeRowsOfAnUnmetConditionAreReturnedButNotRemembered() {
    round(
        "operations { put { "
            + ROW
            + "columns { key: 'b' value { blob_value: '"
            + "x".repeat(Limits.ANSWER_BYTES)
            + "' } } } }");
    long size = stored.size();
    String named = IF_ABSENT + ADD + "request_id: 'x'";

    assertThat(round(named).get(0).getMutate().getUnmet().getRowsCount()).isEqualTo(1);
    assertThat(stored.size()).isLessThan(size + 1000);
    assertThat(round(named).get(0).getFailure().getMessage())
        .startsWith("condition 0 did not hold");
  }

  @Test
  void aRowThatIsOnlyDeletedCountsAsRead() {
    assertThat(write("operations { delete { " + ROW + "} }").reads())
        .contains(TABLE.keys().row(PARTITION, List.of(number(0))));
  }

  @Test
  void aWriteThatMayHaveBeenForgottenIsRefused() {
    mark = now;
    assertRefused(Reason.STAMP_OUT_OF_RANGE, "forgotten", () -> round(ADD + "request_id: 'x'"));
  }

  @Test
  void aRenewedProposalIsLaterButExpiresNoLater() {
    round(DELETE_ALL + PUT);
    Ballot later = new Ballot(now + 9 * SECOND, 7);

    RowSet renewed = Proposal.of(new Ballot(now, 1), stored).renewed(later).rows();

    assertThat(renewed.newestTimestamp()).isEqualTo(later.micros());
    Row row = renewed.merge(stored).rows().get(0).row();
    assertThat(row.isLive(now + 10 * SECOND - 1)).isTrue();
    assertThat(row.isLive(now + 10 * SECOND)).isFalse();
  }

  @Test
  void aRegisterKeepsTheHighestOfEachNoteAndYieldsOnlyAnUnpurgedCommit() {
    round(PUT);
    Key key = TABLE.keys().register(PARTITION);
    Proposal accepted = Proposal.of(new Ballot(now, 3), stored);
    RowSet holding = RowSet.of(Register.holding(key, accepted));
    RowSet committed = RowSet.of(Register.holding(key, accepted.asCommitted()));
    RowSet promised = RowSet.of(Register.promising(key, new Ballot(now, 4)));

    assertThat(Register.of(RowSet.merge(List.of(committed, promised, holding)).find(key)))
        .isEqualTo(new Register(new Ballot(now, 4), accepted.asCommitted()));
    assertThat(Register.withCommits(holding, TABLE, Marks.NONE).rows()).hasSize(1);
    assertThat(Register.withCommits(committed, TABLE, Marks.NONE).rows()).hasSize(3);
    assertThat(
            Register.withCommits(committed, TABLE, Marks.of(List.of(TokenRange.ALL), now)).rows())
        .hasSize(1);
  }

  @Test
  void theKeysOfNotesAreFixed() {
    String header = "7200000007" + HexFormat.of().toHexDigits(PARTITION.token() ^ Long.MIN_VALUE);
    assertThat(write(ADD + "request_id: 'id'").receipt())
        .hasToString(header + "90" + "0400000001" + "6964");
  }

  private LinearWrite write(String text) {
    return LinearWrite.of(TABLE, PARTITION, message(MutateRequest.class, text), now, random);
  }

  private List<Result> round(String... requests) {
    long start = now + 1;
    now = start + (long) Ballot.MICROS_PER_WRITE * requests.length;
    Evaluation evaluation =
        new Evaluation(TABLE, PARTITION, new Ballot(now, 1), start, stored, mark);
    List<Result> answers =
        Arrays.stream(requests).map(text -> evaluation.decide(write(text))).toList();
    stored = stored.merge(evaluation.changes());
    return answers;
  }

  private static List<Long> sums(List<Result> answers) {
    return answers.stream()
        .flatMap(answer -> answer.getMutate().getSumsList().stream())
        .map(sums -> sums.getColumnsOrThrow("n").getIntValue())
        .toList();
  }
}
