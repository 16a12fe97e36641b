package io.ringstore.model.paxos;

import static io.ringstore.model.Samples.message;
import static io.ringstore.model.Samples.table;
import static io.ringstore.model.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.protobuf.ByteString;
import io.ringstore.fuzz.Fuzzer;
import io.ringstore.model.key.Key;
import io.ringstore.model.request.Mutation;
import io.ringstore.model.row.Cell;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Receipt;
import io.ringstore.v1.MutateRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

class NotesFuzzTest {
  private static final String ERRORS = "not a row key|unknown row format|malformed [a-z]+";
  private static final Ballot BALLOT = new Ballot(1_800_000_000_000_000L, 42);
  private static final TableSchema TABLE = table("p text", "c int", "n int");
  private static final Key PARTITION = TABLE.keys().partition(List.of(text("p")));
  private static final Key REGISTER = TABLE.keys().register(PARTITION);
  private static final Proposal PROPOSAL =
      Proposal.of(
          BALLOT,
          Mutation.compile(
              TABLE,
              PARTITION,
              message(
                  MutateRequest.class,
                  """
                  operations { delete {} }
                  operations { put { clustering_key { int_value: 1 } } }
                  operations { put { clustering_key { int_value: 2 }
                                     columns { key: 'n' value { int_value: 3 } } } }
                  """),
              BALLOT.micros()));

  @Test
  void aRegisterCanBeStoredWithWhatItCommits() {
    Fuzzer.of(
            List.of(
                Register.promising(REGISTER, BALLOT).bytes(),
                Register.holding(REGISTER, Proposal.of(BALLOT, RowSet.EMPTY)).bytes(),
                Register.holding(REGISTER, PROPOSAL).bytes(),
                Register.holding(REGISTER, PROPOSAL.asCommitted()).bytes()))
        .allowing(IllegalArgumentException.class, ERRORS)
        .run(
            10_000,
            input -> {
              KeyedRow stored = KeyedRow.wrap(REGISTER, input);
              Register register = Register.of(stored);
              assertThat(register.latest().ballot()).isLessThanOrEqualTo(register.promised());
              RowSet all = Register.withCommits(RowSet.of(stored), TABLE, Marks.NONE);
              assertThat(all.hashes()).isNotEmpty();
            });
  }

  @Test
  void aProposalCanBeFinishedByALaterRound() {
    Ballot later = new Ballot(BALLOT.micros() + 1_000, 1);
    Fuzzer.of(List.of(PROPOSAL.encoded().toByteArray()))
        .allowing(IllegalArgumentException.class, ERRORS)
        .run(
            5_000,
            input -> {
              Proposal proposal = new Proposal(BALLOT, false, ByteString.copyFrom(input));
              assertThat(proposal.renewed(later).rows().rows())
                  .hasSameSizeAs(proposal.rows().rows());
            });
  }

  @Test
  void aReceiptComesBackAsItWasRead() {
    Receipt receipt =
        message(Receipt.class, "fingerprint: 7 answer { mutate { applied: true sums {} } }");
    Fuzzer.of(List.of(Receipts.toRow(REGISTER, receipt, BALLOT).bytes()))
        .allowing(IllegalArgumentException.class, ERRORS)
        .run(5_000, input -> assertComesBack(KeyedRow.wrap(REGISTER, input).row()));
  }

  /** Sound rows of the wrong shape, which few edits of the bytes would make. */
  @Test
  void aRowWithoutItsNoteIsRefused() {
    Cell gone = Cell.deleted(Cell.LIVENESS, ByteString.copyFromUtf8("a"), BALLOT.version(true));
    Row tombstone = Row.of(null, List.of(gone));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Register.of(KeyedRow.of(REGISTER, tombstone)))
        .withMessage("malformed register");
    for (Row row : List.of(Row.EMPTY, tombstone)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Receipts.of(row))
          .withMessage("malformed receipt");
    }
  }

  private static void assertComesBack(Row row) {
    Receipt read = Receipts.of(row);
    assertThat(Receipts.of(Receipts.toRow(REGISTER, read, BALLOT).row())).isEqualTo(read);
  }
}
