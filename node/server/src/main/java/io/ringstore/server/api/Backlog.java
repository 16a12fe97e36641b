package io.ringstore.server.api;

import io.ringstore.model.failure.Failures;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import io.ringstore.v1.Row;
import io.ringstore.v1.Value;
import java.util.List;
import java.util.function.Consumer;

/**
 * The finished results that one pipeline or batch keeps on the heap. It tells the node's {@link
 * Room} of them in steps, so a small result costs no lock. The call's event loop owns it.
 */
final class Backlog {
  private static final int STEP_BYTES = 16 << 10;

  /** A result and a value as objects, beyond their bytes on the wire. */
  private static final int RESULT_BYTES = 128;

  private static final int VALUE_BYTES = 48;

  private static final Failure NO_ROOM =
      Failures.notApplied(
          Reason.OVERLOADED, "overloaded: this node has too many results that wait to be read");

  private final Room.Share share;
  private final Consumer<Reason> onRefusal;

  /** Of what is kept, the part that the share knows of, and the rest. */
  private long told;

  private long untold;

  Backlog(Room.Share share, Consumer<Reason> onRefusal) {
    this.share = share;
    this.onRefusal = onRefusal;
  }

  static boolean isRead(Result result) {
    return result.hasGet() || result.hasPage();
  }

  /** Counts a result and gives it back, or in its place a refusal if it is a read with no room. */
  Result keep(Result result) {
    long weight = weigh(result);
    if (isRead(result) && !share.fits(untold + weight)) {
      onRefusal.accept(Reason.OVERLOADED);
      return keep(result.toBuilder().setFailure(NO_ROOM).build());
    }
    untold += weight;
    if (untold >= STEP_BYTES) {
      share.add(untold);
      told += untold;
      untold = 0;
    }
    return result;
  }

  /** These results of {@link #keep} are kept no longer. */
  void release(List<Result> results) {
    for (Result result : results) {
      untold -= weigh(result);
    }
    if (untold < 0) {
      share.remove(-untold);
      told += untold;
      untold = 0;
    }
  }

  void releaseAll() {
    if (told > 0) {
      share.remove(told);
    }
    told = 0;
    untold = 0;
  }

  private static long weigh(Result result) {
    long values =
        switch (result.getResponseCase()) {
          case GET -> values(result.getGet().getRow());
          case PAGE -> values(result.getPage().getRowsList());
          case MUTATE -> values(result.getMutate().getUnmet().getRowsList());
          case FAILURE, RESPONSE_NOT_SET -> 0;
        };
    return RESULT_BYTES + result.getSerializedSize() + VALUE_BYTES * values;
  }

  private static long values(List<Row> rows) {
    long values = 0;
    for (int i = 0; i < rows.size(); i++) {
      values += values(rows.get(i));
    }
    return values;
  }

  private static long values(Row row) {
    long values = 1L + row.getValuesCount() + row.getCellTimesCount();
    for (int i = 0; i < row.getValuesCount(); i++) {
      Value value = row.getValues(i);
      values += value.getSetValue().getElementsCount() + 3L * value.getMapValue().getEntriesCount();
    }
    return values;
  }
}
