package io.ringstore.model.paxos;

import com.google.common.collect.Comparators;
import com.google.protobuf.ByteString;
import io.ringstore.model.key.Key;
import io.ringstore.model.row.Cell;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One partition's Paxos state on one replica. It is stored as a row of two notes, whose versions
 * are their ballots. So the one merge keeps the highest of each, and repair, plans and purging
 * treat it like any row.
 *
 * <pre>
 * note 'a'   the latest proposal, accepted or committed: a Rows message
 * note 'p'   the highest promise: empty
 * </pre>
 *
 * One proposal is enough, because the next is made only when a quorum has committed it.
 */
public record Register(Ballot promised, Proposal latest) {
  private static final ByteString PROPOSAL = ByteString.copyFromUtf8("a");
  private static final ByteString PROMISE = ByteString.copyFromUtf8("p");

  public static Register of(@Nullable KeyedRow stored) {
    Ballot promised = Ballot.NONE;
    Proposal latest = Proposal.NONE;
    for (int i = 0; stored != null && i < stored.row().cellCount(); i++) {
      Cell note = stored.row().cell(i);
      Ballot ballot = Ballot.of(note.version());
      promised = Comparators.max(promised, ballot);
      if (PROPOSAL.equals(note.element())) {
        ByteString rows = note.value();
        if (rows == null) {
          throw new IllegalArgumentException("malformed register");
        }
        latest = new Proposal(ballot, (note.version().hash() & 1) != 0, rows);
      }
    }
    return new Register(promised, latest);
  }

  /** The row that makes a replica promise a ballot. */
  public static KeyedRow promising(Key key, Ballot ballot) {
    return KeyedRow.of(key, Row.of(null, List.of(promise(ballot))));
  }

  /** The row that makes a replica hold a proposal. */
  public static KeyedRow holding(Key key, Proposal proposal) {
    Cell note = Cell.note(PROPOSAL, proposal.version(), proposal.encoded());
    return KeyedRow.of(key, Row.of(null, List.of(note, promise(proposal.ballot()))));
  }

  /**
   * {@code rows}, and what the registers among them have committed. A store takes the two in one
   * batch, so a replica that shows a commit has its rows, however the register came to it.
   */
  public static RowSet withCommits(RowSet rows, TableSchema table, Marks marks) {
    List<RowSet> parts = new ArrayList<>(List.of(rows));
    for (KeyedRow row : rows.rows()) {
      Proposal latest = table.keys().isRegister(row.key()) ? of(row).latest : Proposal.NONE;
      if (latest.committed() && latest.ballot().micros() > marks.at(row.key().token())) {
        parts.add(latest.rows());
      }
    }
    return RowSet.merge(parts);
  }

  /** Whether no round can be under way, as far as this replica knows. */
  public boolean isSettled() {
    return latest.committed() && !promised.isAfter(latest.ballot());
  }

  private static Cell promise(Ballot ballot) {
    return Cell.note(PROMISE, ballot.version(false), ByteString.EMPTY);
  }
}
