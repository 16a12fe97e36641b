package io.ringstore.model.paxos;

import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.request.Conditions;
import io.ringstore.model.request.Mutation;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Receipt;
import io.ringstore.v1.Failure;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import io.ringstore.v1.Sums;
import io.ringstore.v1.Unmet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Decides the writes of one round, one after another, from the rows that the round has read. Its
 * answers hold only once its proposal is chosen. Not thread-safe.
 */
public final class Evaluation {
  /** Once this much has been looked at or written, further writes wait for the next round. */
  private static final long FULL_BYTES = 4 << 20;

  private final TableSchema table;
  private final Key partition;
  private final Ballot ballot;
  private final long mark;
  private final Map<Key, Row> rows = new HashMap<>();
  private final Map<Key, Integer> sizes = new HashMap<>();
  private final List<RowSet> written = new ArrayList<>();
  private long micros;
  private long bytes;

  /**
   * @param startMicros after the last commit, and early enough for every write to get its time by
   *     the ballot's
   * @param mark how far the partition had been purged when {@code read} was
   */
  public Evaluation(
      TableSchema table, Key partition, Ballot ballot, long startMicros, RowSet read, long mark) {
    this.table = table;
    this.partition = partition;
    this.ballot = ballot;
    this.micros = startMicros;
    this.mark = mark;
    for (KeyedRow row : read.rows()) {
      rows.put(row.key(), row.row());
      sizes.put(row.key(), row.size());
    }
  }

  public boolean isFull() {
    return bytes >= FULL_BYTES;
  }

  /** The write's answer. Throws {@link Refusal} if it is too old to tell whether it was applied. */
  public Result decide(LinearWrite write) {
    micros += Ballot.MICROS_PER_WRITE;
    Row remembered = rows.get(write.receipt());
    if (remembered != null) {
      return repeat(write, Receipts.of(remembered));
    }
    // An earlier attempt had a ballot no further than the clock bound before its stamp.
    if (write.stamp() - Limits.CLOCK_BOUND_MICROS <= mark) {
      throw new Refusal(
          Reason.STAMP_OUT_OF_RANGE,
          "the stamp is older than purge_delay, so the request id may have been forgotten");
    }
    write.reads().forEach(key -> bytes += sizes.getOrDefault(key, 0));
    Result.Builder answer = Result.newBuilder();
    try {
      answer.setMutate(apply(write.request()).setStampMicros(write.stamp()));
    } catch (Refusal refusal) {
      answer.setFailure(refusal.failure());
    }
    Receipt receipt =
        Receipt.newBuilder().setFingerprint(write.fingerprint()).setAnswer(answer).build();
    bytes += receipt.getSerializedSize();
    // Also a "no" is kept if the caller has an id: an earlier attempt may still be on its way.
    if (receipt.getAnswer().getMutate().getApplied() || !write.request().getRequestId().isEmpty()) {
      KeyedRow row = Receipts.toRow(write.receipt(), abridged(receipt), ballot);
      rows.put(row.key(), row.row());
      written.add(RowSet.of(row));
    }
    return receipt.getAnswer();
  }

  /** All that the writes so far have changed. */
  public RowSet changes() {
    return RowSet.merge(written);
  }

  private static Receipt abridged(Receipt receipt) {
    Unmet unmet = receipt.getAnswer().getMutate().getUnmet();
    if (unmet.getSerializedSize() <= Limits.ANSWER_BYTES) {
      return receipt;
    }
    Failure failure =
        Failures.notApplied(
            Reason.LIMIT_EXCEEDED,
            "condition "
                + unmet.getCondition()
                + " did not hold, and its rows were too large to remember for this repeat; read them");
    return receipt.toBuilder().setAnswer(Result.newBuilder().setFailure(failure)).build();
  }

  private Result repeat(LinearWrite write, Receipt receipt) {
    bytes += receipt.getSerializedSize();
    return receipt.getFingerprint() == write.fingerprint()
        ? receipt.getAnswer()
        : Result.newBuilder()
            .setFailure(
                Failures.notApplied(
                    Reason.REQUEST_ID_REUSED,
                    "request id "
                        + Failures.quote(write.request().getRequestId())
                        + " was used for a different write to this partition; give each write its own"))
            .build();
  }

  private MutateResponse.Builder apply(MutateRequest request) {
    Unmet unmet =
        new Conditions(table, partition, request.getConditionsList()).test(this::row, micros);
    if (unmet != null) {
      return MutateResponse.newBuilder().setUnmet(unmet);
    }
    MutateResponse.Builder response = MutateResponse.newBuilder().setApplied(true);
    long earlierBytes = bytes;
    Consumer<Sums> answer =
        sums -> {
          bytes += sums.getSerializedSize();
          Limits.check(
              "the answer", bytes - earlierBytes, Limits.ANSWER_BYTES, "bytes of sums or more");
          response.addSums(sums);
        };
    RowSet changes = Mutation.compile(table, partition, request, micros, this::row, answer);
    // A replica cannot refuse what has been chosen, so the limit on rows is kept here.
    Map<Key, Row> next = new HashMap<>();
    for (KeyedRow change : changes.rows()) {
      Row before = row(change.key());
      Row after = before.under(changes.deletes().covering(change.key())).merge(change.row());
      next.put(change.key(), requireRoom(change.key(), before, after));
    }
    if (!changes.deletes().isEmpty()) {
      rows.replaceAll((key, row) -> row.under(changes.deletes().covering(key)));
    }
    rows.putAll(next);
    written.add(changes);
    bytes += changes.size();
    return response;
  }

  private static Row requireRoom(Key key, Row before, Row after) {
    int size = KeyedRow.of(key, after).size();
    if (size > Limits.ROW_BYTES && size > KeyedRow.of(key, before).size()) {
      Limits.check("the row, after this write,", size, Limits.ROW_BYTES, "bytes");
    }
    return after;
  }

  private Row row(Key key) {
    return rows.getOrDefault(key, Row.EMPTY);
  }
}
