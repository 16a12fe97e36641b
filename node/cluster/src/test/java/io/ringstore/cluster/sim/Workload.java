package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Ints;
import io.ringstore.checker.RowHistory;
import io.ringstore.checker.RowHistory.RowId;
import io.ringstore.checker.RowRead;
import io.ringstore.checker.RowRead.Level;
import io.ringstore.checker.RowWrite;
import io.ringstore.v1.Call;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Partitioner;
import io.ringstore.v1.Projection;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Result;
import io.ringstore.v1.ScanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Clients that write and read through random coordinators, and record what they are told. */
final class Workload {
  static final int PARTITIONS = 12;
  static final int ROWS = 4;

  private static final int ATTEMPTS = 3;
  private static final Projection WITH_TIMES =
      Projection.newBuilder().addAllColumns(List.of("p", "c", "a")).setCellTimes(true).build();

  final RowHistory history = new RowHistory();
  private final SimCluster cluster;
  private final Timeline timeline;
  private final Connection connection;
  private long lastValue;
  private long lastStamp;
  private int columns;

  Workload(SimCluster cluster) {
    this.cluster = cluster;
    this.timeline = cluster.timeline;
    this.connection = new Connection(cluster);
  }

  /**
   * Schedules requests over the coming time. Reads come in bursts after writes, to catch them in
   * flight.
   */
  void schedule(int writes, long nanos) {
    for (int i = 0; i < writes; i++) {
      // A few partitions are contended; the rest lie still for long enough to be purged.
      int partition = keyOf(timeline.random.nextInt(timeline.chance(0.4) ? 2 : PARTITIONS));
      int row = timeline.random.nextInt(ROWS);
      long at = timeline.between(0, nanos);
      timeline.after(at, () -> write(partition, row));
      for (long reads = timeline.between(0, 4); reads > 0; reads--) {
        timeline.after(
            at
                + timeline.between(
                    0, timeline.chance(0.7) ? 60 * Timeline.MILLIS : 4 * Timeline.SECONDS),
            () -> read(partition, row));
      }
      if (timeline.chance(0.15)) {
        timeline.after(
            at + timeline.between(0, 500 * Timeline.MILLIS), () -> delete(partition, row, row));
      }
    }
    timeline.after(timeline.between(0, nanos), this::addColumn);
    timeline.after(timeline.between(0, nanos), this::addColumn);
  }

  /** Scans the table at ALL, and records every row as the final word. */
  void readEverything() {
    long invoked = timeline.wallMicros();
    ScanRequest.Builder scan =
        ScanRequest.newBuilder()
            .setTable(SimCluster.TABLE)
            .setConsistency(Consistency.ALL)
            .setProjection(WITH_TIMES)
            .setPageSize(7);
    List<io.ringstore.v1.Row> rows = new ArrayList<>();
    do {
      Result result =
          cluster.call(cluster.members().get(0).number, Call.newBuilder().setScan(scan).build());
      assertThat(result.hasPage()).as("%s", result).isTrue();
      rows.addAll(result.getPage().getRowsList());
      scan.setPageToken(result.getPage().getNextPageToken());
    } while (!scan.getPageToken().isEmpty());
    for (int partition = 0; partition < PARTITIONS; partition++) {
      record(keyOf(partition), 0, ROWS - 1, rows, invoked, Level.SETTLED);
    }
  }

  /** Under slots, the key's bytes hold one of a few hash tags, so that partitions share tokens. */
  private int keyOf(int index) {
    boolean bySlots = cluster.table().definition().getPartitioner() == Partitioner.REDIS_SLOTS;
    return bySlots
        ? Ints.fromBytes((byte) '{', (byte) (index % 5), (byte) '}', (byte) index)
        : index;
  }

  private void write(int partition, int row) {
    if (timeline.chance(0.25)) {
      delete(partition, row, timeline.chance(0.5) ? row : (int) timeline.between(row, ROWS - 1));
      return;
    }
    long value = ++lastValue;
    long ttlSeconds = timeline.chance(0.15) ? timeline.between(1, 3) : 0;
    int last = timeline.chance(0.2) ? ROWS - 1 : row;
    MutateRequest.Builder request = Calls.mutate(partition);
    for (int each = row; each <= last; each++) {
      request
          .addOperationsBuilder()
          .setPut(Calls.row(each).putColumns("a", Calls.number(value)).setTtlSeconds(ttlSeconds));
    }
    begin(request, partition, row, last, value, false, ttlSeconds);
  }

  private void delete(int partition, int first, int last) {
    boolean single = first == last && timeline.chance(0.7);
    begin(
        single ? Calls.delete(partition, first) : Calls.deleteRange(partition, first, last),
        partition,
        first,
        last,
        ++lastValue,
        true,
        0);
  }

  private void begin(
      MutateRequest.Builder request,
      int partition,
      int first,
      int last,
      long value,
      boolean delete,
      long ttlSeconds) {
    request.setConsistency(
        timeline.chance(0.8)
            ? Consistency.QUORUM
            : timeline.chance(0.7) ? Consistency.ONE : Consistency.ALL);
    boolean quorum = request.getConsistency() != Consistency.ONE;
    RowWrite write =
        delete
            ? RowWrite.delete(timeline.wallMicros(), quorum)
            : RowWrite.put(value, ttlSeconds, timeline.wallMicros(), quorum);
    if (timeline.chance(0.75)) {
      lastStamp = Math.max(lastStamp + 2, timeline.wallMicros());
      request.setStampMicros(lastStamp);
      write.stampedAt(lastStamp);
    }
    history.add(partition, first, last, write);
    attempt(request, write, request.getStampMicros() == 0 ? 1 : ATTEMPTS);
  }

  /** Retries as the API's rules allow: with the same stamp, and marked once it may have applied. */
  private void attempt(MutateRequest.Builder request, RowWrite write, int attempts) {
    connection.call(
        Calls.of(request),
        result -> {
          if (result.hasMutate()) {
            write.stampedAt(result.getMutate().getStampMicros());
            write.acknowledgedAt(timeline.wallMicros());
            return;
          }
          boolean maybeApplied =
              request.getRetry() || result.getFailure().getOutcome() != Outcome.NOT_APPLIED;
          if (attempts > 1) {
            timeline.after(
                timeline.between(
                    0, timeline.chance(0.8) ? 50 * Timeline.MILLIS : 3 * Timeline.SECONDS),
                () -> attempt(request.setRetry(maybeApplied), write, attempts - 1));
          } else if (!maybeApplied) {
            write.notApplied();
          }
        });
  }

  private void read(int partition, int row) {
    Level level = timeline.chance(0.9) ? Level.QUORUM : Level.ONE;
    Consistency consistency = level == Level.ONE ? Consistency.ONE : Consistency.QUORUM;
    long invoked = timeline.wallMicros();
    if (timeline.chance(0.5)) {
      connection.call(
          Call.newBuilder()
              .setGet(
                  Calls.get(partition, row).setConsistency(consistency).setProjection(WITH_TIMES))
              .build(),
          result -> {
            if (result.hasGet()) {
              record(
                  partition,
                  row,
                  row,
                  result.getGet().hasRow() ? List.of(result.getGet().getRow()) : List.of(),
                  invoked,
                  level);
            }
          });
    } else {
      QueryRequest.Builder query =
          Calls.query(partition)
              .setConsistency(consistency)
              .setProjection(WITH_TIMES)
              .setReverse(timeline.chance(0.5))
              .setPageSize((int) timeline.between(1, ROWS + 1));
      readPages(
          query, new ArrayList<>(), rows -> record(partition, 0, ROWS - 1, rows, invoked, level));
    }
  }

  private void readPages(
      QueryRequest.Builder query,
      List<io.ringstore.v1.Row> rows,
      Consumer<List<io.ringstore.v1.Row>> done) {
    connection.call(
        Call.newBuilder().setQuery(query).build(),
        result -> {
          rows.addAll(result.getPage().getRowsList());
          if (!result.getPage().getNextPageToken().isEmpty()) {
            readPages(query.setPageToken(result.getPage().getNextPageToken()), rows, done);
          } else if (result.hasPage()) {
            List<Long> order =
                rows.stream()
                    .map(row -> row.getValues(1).getIntValue() * (query.getReverse() ? -1 : 1))
                    .toList();
            assertThat(Comparators.isInStrictOrder(order, Long::compare))
                .as("rows in order: %s", order)
                .isTrue();
            done.accept(rows);
          }
        });
  }

  private void record(
      int partition,
      int first,
      int last,
      List<io.ringstore.v1.Row> rows,
      long invoked,
      Level level) {
    for (int row = first; row <= last; row++) {
      RowId id = new RowId(partition, row);
      Optional<io.ringstore.v1.Row> found =
          rows.stream()
              .filter(
                  each ->
                      each.getValues(0).getIntValue() == id.partition()
                          && each.getValues(1).getIntValue() == id.row())
              .findFirst();
      history.add(
          new RowRead(
              id,
              found.map(each -> each.getValues(2).getIntValue()).orElse(null),
              found.map(each -> each.getCellTimes(2).getWriteTimeMicros()).orElse(RowRead.NOT_TOLD),
              invoked,
              timeline.wallMicros(),
              level));
    }
  }

  /** A new epoch, which some nodes learn late. Whether it is confirmed does not matter. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private void addColumn() {
    SimNode node = cluster.nodes.get(timeline.random.nextInt(cluster.nodes.size()));
    if (node.isServing()) {
      node.process.node.commit(Calls.addColumn("extra" + ++columns));
    }
  }
}
