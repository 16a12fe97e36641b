package io.ringstore.chaos;

import io.ringstore.checker.RowHistory;
import io.ringstore.checker.RowHistory.RowId;
import io.ringstore.checker.RowRead;
import io.ringstore.checker.RowRead.Level;
import io.ringstore.checker.RowWrite;
import io.ringstore.client.Mutation;
import io.ringstore.client.Partition;
import io.ringstore.client.Values;
import io.ringstore.v1.Call;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.GetResponse;
import io.ringstore.v1.Projection;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Row;
import io.ringstore.v1.RowPage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A partition of an ordinary table, seen as numbered slots that each hold a number or nothing. A
 * subclass says what a slot is, and how it is written.
 */
abstract class PlainPartition implements Subject {
  /** What a read showed in a slot. */
  record Seen(long value, long writeTime) {}

  final int slots;
  private final String table;
  private final int partition;
  private final int mostWrites;
  private final RowHistory history = new RowHistory();
  private final AtomicInteger writes = new AtomicInteger();

  PlainPartition(String table, int partition, int slots, int mostWrites) {
    this.table = table;
    this.partition = partition;
    this.slots = slots;
    this.mostWrites = mostWrites;
    history.noteDestroyedDisk();
  }

  /** Calls {@link #put} or {@link #delete}. No two calls have the same {@code serial}, from 0. */
  abstract void write(Caller caller, Partition handle, int serial);

  /** The slots that a row shows. Its values are the table's columns, in order. */
  abstract Map<Integer, Seen> slotsIn(Row row);

  @Override
  public final void write(Caller caller) {
    write(caller, caller.client.table(table).partition(partition), writes.getAndIncrement());
  }

  /** Sends a mutation that puts {@code value} in the slots from {@code first} to {@code last}. */
  final void put(Caller caller, Mutation mutation, int first, int last, long value, int ttl) {
    Consistency level = levelOfWrite(caller);
    RowWrite write = RowWrite.put(value, ttl, caller.micros(), level != Consistency.ONE);
    history.add(partition, first, last, write);
    send(caller, mutation, level, write);
  }

  final void delete(Caller caller, Mutation mutation, int first, int last) {
    Consistency level = levelOfWrite(caller);
    RowWrite write = RowWrite.delete(caller.micros(), level != Consistency.ONE);
    history.add(partition, first, last, write);
    send(caller, mutation, level, write);
  }

  private static Consistency levelOfWrite(Caller caller) {
    return caller.chance(0.9)
        ? Consistency.QUORUM
        : caller.chance(0.7) ? Consistency.ONE : Consistency.ALL;
  }

  private static void send(Caller caller, Mutation mutation, Consistency level, RowWrite write) {
    Caller.Reply reply =
        caller.call(
            Call.newBuilder()
                .setMutate(mutation.toRequest().toBuilder().setConsistency(level))
                .build());
    if (reply.stampMicros() != 0) {
      write.stampedAt(reply.stampMicros());
    }
    if (reply.isAnswer()) {
      write.acknowledgedAt(caller.micros());
    } else if (reply.isNotApplied()) {
      write.notApplied();
    }
  }

  @Override
  public final void read(Caller caller) {
    var unused = read(caller, caller.chance(0.95) ? Level.QUORUM : Level.ONE);
  }

  @Override
  public final boolean readSettled(Caller caller) {
    return read(caller, Level.SETTLED);
  }

  /** A settled read asks one replica, so it mends nothing that the last check should find. */
  private boolean read(Caller caller, Level level) {
    long invoked = caller.micros();
    List<Row> rows = fetch(caller, level == Level.QUORUM ? Consistency.QUORUM : Consistency.ONE);
    if (rows == null) {
      return false;
    }
    long finished = caller.micros();
    Map<Integer, Seen> found = new HashMap<>();
    rows.forEach(row -> found.putAll(slotsIn(row)));
    if (found.keySet().stream().anyMatch(slot -> slot < 0 || slot >= slots)) {
      throw new AssertionError(table + " p=" + partition + " has what nobody wrote: " + found);
    }
    for (int slot = 0; slot < slots; slot++) {
      Seen seen = found.get(slot);
      history.add(
          new RowRead(
              new RowId(partition, slot),
              seen == null ? null : seen.value,
              seen == null ? RowRead.NOT_TOLD : seen.writeTime,
              invoked,
              finished,
              level));
    }
    return true;
  }

  /** All rows, or null if a call failed. */
  private @Nullable List<Row> fetch(Caller caller, Consistency level) {
    Projection withTimes = Projection.newBuilder().setCellTimes(true).build();
    if (!isWide()) {
      GetRequest.Builder get =
          GetRequest.newBuilder()
              .setTable(table)
              .addPartitionKey(Values.of(partition))
              .setConsistency(level)
              .setProjection(withTimes);
      Caller.Reply reply = caller.call(Call.newBuilder().setGet(get).build());
      GetResponse found = reply.result().getGet();
      return !reply.isAnswer() ? null : found.hasRow() ? List.of(found.getRow()) : List.of();
    }
    QueryRequest.Builder query =
        QueryRequest.newBuilder()
            .setTable(table)
            .addPartitionKey(Values.of(partition))
            .setConsistency(level)
            .setProjection(withTimes)
            .setReverse(caller.chance(0.5))
            .setPageSize(caller.random.nextInt(2, 2 * slots));
    List<Row> rows = new ArrayList<>();
    do {
      Caller.Reply reply = caller.call(Call.newBuilder().setQuery(query).build());
      if (!reply.isAnswer()) {
        return null;
      }
      RowPage page = reply.result().getPage();
      rows.addAll(page.getRowsList());
      query.setPageToken(page.getNextPageToken());
    } while (!query.getPageToken().isEmpty());
    return rows;
  }

  /** Whether the table has a clustering key. */
  boolean isWide() {
    return false;
  }

  @Override
  public final boolean isFull() {
    return writes.get() >= mostWrites;
  }

  @Override
  public final long check() {
    try {
      history.check();
    } catch (RowHistory.Violation e) {
      throw new AssertionError("in " + table + ", " + e.getMessage(), e);
    }
    return history.readCount() / slots;
  }
}
