package io.ringstore.cluster.sim;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What clients asked and were told, checked against the promises. It knows nothing of replicas.
 *
 * <p>Each row has a floor: the least timestamp that a put must have to be seen. An acknowledged
 * write raises it, and so does a finished read, by what it saw. A read that starts later must
 * return a put at or above the floor, or nothing, which needs a delete or an expiry at or above it.
 */
final class History {
  /** How far a stamp given by a coordinator, or an expiry judged by one, can be from true time. */
  static final long SLACK_MICROS = 1_000_000;

  private static final long NO_FLOOR = Long.MIN_VALUE;

  record RowId(int partition, int row) {}

  /** A put of a value that no other write has, or a delete. Times are true microseconds. */
  static final class Write {
    final long value;
    final boolean delete;
    final long ttlMicros;
    final long invoked;
    final boolean quorum;

    /** Bounds on its timestamp, until that is known. */
    long earliest;

    long latest = Long.MAX_VALUE - 1;
    long acknowledged = Long.MAX_VALUE;
    boolean notApplied;

    Write(long value, boolean delete, long ttlMicros, long invoked, boolean quorum) {
      this.value = value;
      this.delete = delete;
      this.ttlMicros = ttlMicros;
      this.invoked = invoked;
      this.quorum = quorum;
      this.earliest = invoked - SLACK_MICROS;
    }

    void stampedAt(long micros) {
      earliest = micros;
      latest = micros;
    }

    @Override
    public String toString() {
      return (delete ? "delete " : "put ")
          + value
          + " at "
          + earliest
          + ".."
          + latest
          + " ttl "
          + ttlMicros
          + (notApplied
              ? " not applied"
              : acknowledged == Long.MAX_VALUE
                  ? " unknown"
                  : " acknowledged " + acknowledged + (quorum ? "" : " at ONE"));
    }
  }

  enum Level {
    ONE,
    QUORUM,
    /** After the faults, when even writes at ONE have spread. */
    SETTLED
  }

  /** {@code value} is null if the row was absent. */
  record Read(RowId row, Long value, long writeTime, long invoked, long finished, Level level) {}

  private record Raise(long at, long floor) {}

  private final Map<RowId, List<Write>> writes = new HashMap<>();
  private boolean writesAtOneMayBeLost;
  private final List<Read> reads = new ArrayList<>();

  void add(RowId row, Write write) {
    writes.computeIfAbsent(row, unused -> new ArrayList<>()).add(write);
  }

  /** Reads are added in the order in which they finish. */
  void add(Read read) {
    reads.add(read);
  }

  void noteDestroyedDisk() {
    writesAtOneMayBeLost = true;
  }

  long readCount() {
    return reads.size();
  }

  void check() {
    Map<RowId, List<Raise>> raises = new HashMap<>();
    for (Read read : reads) {
      List<Write> candidates = writes.getOrDefault(read.row, List.of());
      List<Raise> seen = raises.computeIfAbsent(read.row, unused -> new ArrayList<>());
      long floor = read.level == Level.ONE ? NO_FLOOR : floor(read, candidates, seen);
      long raised =
          read.value == null
              ? checkAbsent(read, candidates, floor)
              : checkPresent(read, candidates, floor);
      if (read.level != Level.ONE) {
        seen.add(new Raise(read.finished, raised));
      }
    }
  }

  private long floor(Read read, List<Write> candidates, List<Raise> seen) {
    long floor = NO_FLOOR;
    for (Write write : candidates) {
      if (write.acknowledged < read.invoked
          && (write.quorum || (read.level == Level.SETTLED && !writesAtOneMayBeLost))) {
        floor = Math.max(floor, write.earliest + (write.delete ? 1 : 0));
      }
    }
    for (Raise raise : seen) {
      floor = raise.at < read.invoked ? Math.max(floor, raise.floor) : floor;
    }
    return floor;
  }

  private static long checkPresent(Read read, List<Write> candidates, long floor) {
    Write put =
        candidates.stream()
            .filter(write -> !write.delete && write.value == read.value)
            .findFirst()
            .orElseThrow(() -> broken("a value that nobody wrote", read, candidates));
    if (put.notApplied) {
      throw broken("a write that was reported as not applied", read, candidates);
    }
    if (read.writeTime < put.earliest
        || read.writeTime > Math.min(put.latest, read.finished + SLACK_MICROS)) {
      throw broken("a write with a wrong timestamp", read, candidates);
    }
    if (read.writeTime < floor) {
      throw broken("a row that had been overwritten or deleted by " + floor, read, candidates);
    }
    if (read.level == Level.SETTLED
        && put.ttlMicros > 0
        && read.writeTime + put.ttlMicros + SLACK_MICROS < read.invoked) {
      throw broken("an expired row", read, candidates);
    }
    return read.writeTime;
  }

  private static long checkAbsent(Read read, List<Write> candidates, long floor) {
    if (floor == NO_FLOOR) {
      return floor;
    }
    return candidates.stream()
        .filter(
            write ->
                !write.notApplied && write.invoked <= read.finished && write.latest + 1 >= floor)
        .filter(
            write ->
                write.delete
                    || (write.ttlMicros > 0
                        && write.earliest + write.ttlMicros <= read.finished + SLACK_MICROS))
        .map(write -> Math.max(floor, write.earliest + (write.delete ? 1 : 0)))
        .min(Long::compare)
        .orElseThrow(
            () -> broken("nothing, though a row at " + floor + " was stored", read, candidates));
  }

  private static Violation broken(String what, Read read, List<Write> candidates) {
    return new Violation(
        "a read returned "
            + what
            + ":\n  "
            + read
            + candidates.stream().map(write -> "\n  " + write).collect(Collectors.joining()));
  }

  /** A promise was broken, as a client could tell. */
  static final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    Violation(String message) {
      super(message);
    }
  }
}
