package io.ringstore.checker;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import io.ringstore.checker.RowRead.Level;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What clients asked of an ordinary table and were told, checked against the promises. It knows
 * nothing of replicas. Thread-safe.
 *
 * <p>Each row has a floor: the least timestamp that a put must have to be seen. An acknowledged
 * write raises it, and so does a finished read, by what it saw. A read that starts later must
 * return a put at or above the floor, or nothing, which needs a delete or an expiry at or above it.
 */
public final class RowHistory {
  /** How far a stamp, or an expiry judged by a coordinator, can be from true time. */
  static final long SLACK_MICROS = 1_000_000;

  private static final long NO_FLOOR = Long.MIN_VALUE;

  /** A row of the table, or an element of a set. */
  public record RowId(int partition, int row) {}

  /** A promise was broken, as a client could tell. */
  public static final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    Violation(String message) {
      super(message);
    }
  }

  private record Raise(long at, long floor) {}

  private final Map<RowId, List<RowWrite>> writes = new LinkedHashMap<>();
  private final List<RowRead> reads = new ArrayList<>();
  private boolean writesAtOneMayBeLost;

  /** Call this before the first attempt is sent. Both ends are included. */
  public synchronized void add(int partition, int firstRow, int lastRow, RowWrite write) {
    for (int row = firstRow; row <= lastRow; row++) {
      writes.computeIfAbsent(new RowId(partition, row), unused -> new ArrayList<>()).add(write);
    }
  }

  public synchronized void add(RowRead read) {
    reads.add(read);
  }

  public synchronized void noteDestroyedDisk() {
    writesAtOneMayBeLost = true;
  }

  public synchronized long readCount() {
    return reads.size();
  }

  /** Throws a {@link Violation} that shows the first wrong read with the writes to its row. */
  public synchronized void check() {
    writes.forEach((row, all) -> all.forEach(write -> checkStamp(row, write)));
    reads.sort(comparingLong(RowRead::finished));
    Map<RowId, List<Raise>> raises = new LinkedHashMap<>();
    for (RowRead read : reads) {
      List<RowWrite> candidates = writes.getOrDefault(read.row(), List.of());
      List<Raise> seen = raises.computeIfAbsent(read.row(), unused -> new ArrayList<>());
      long floor = read.level() == Level.ONE ? NO_FLOOR : floor(read, candidates, seen);
      Long value = read.value();
      long raised =
          value == null
              ? checkAbsent(read, candidates, floor)
              : checkPresent(read, value, candidates, floor);
      if (read.level() != Level.ONE) {
        seen.add(new Raise(read.finished(), raised));
      }
    }
  }

  /** Floors go by stamps, so these must keep to real time: an old one would lose unnoticed. */
  private static void checkStamp(RowId row, RowWrite write) {
    if (write.quorum && write.isAcknowledged() && write.latest < write.invoked - SLACK_MICROS) {
      throw new Violation("a write to " + row + " had a stamp from long before it: " + write);
    }
  }

  private long floor(RowRead read, List<RowWrite> candidates, List<Raise> seen) {
    long floor = NO_FLOOR;
    for (RowWrite write : candidates) {
      if (write.acknowledged < read.invoked()
          && (write.quorum || (read.level() == Level.SETTLED && !writesAtOneMayBeLost))) {
        floor = Math.max(floor, write.floor());
      }
    }
    for (Raise raise : seen) {
      floor = raise.at < read.invoked() ? Math.max(floor, raise.floor) : floor;
    }
    return floor;
  }

  private static long checkPresent(
      RowRead read, long value, List<RowWrite> candidates, long floor) {
    RowWrite put =
        candidates.stream()
            .filter(write -> !write.delete && write.value == value)
            .findFirst()
            .orElseThrow(() -> broken("a value that nobody wrote", read, candidates));
    if (put.notApplied) {
      throw broken("a write that was reported as not applied", read, candidates);
    }
    boolean told = read.writeTime() != RowRead.NOT_TOLD;
    long earliest = told ? read.writeTime() : put.earliest;
    long latest = told ? read.writeTime() : put.latest;
    if (earliest < put.earliest
        || earliest > Math.min(put.latest, read.finished() + SLACK_MICROS)) {
      throw broken("a write with a wrong timestamp", read, candidates);
    }
    if (latest < floor) {
      throw broken("a row that had been overwritten or deleted by " + floor, read, candidates);
    }
    if (read.level() == Level.SETTLED
        && put.ttlMicros > 0
        && latest < read.invoked() - put.ttlMicros - SLACK_MICROS) {
      throw broken("an expired row", read, candidates);
    }
    return earliest;
  }

  private static long checkAbsent(RowRead read, List<RowWrite> candidates, long floor) {
    if (floor == NO_FLOOR) {
      return floor;
    }
    return candidates.stream()
        .filter(write -> !write.notApplied && write.invoked <= read.finished())
        .filter(write -> write.latest + 1 >= floor)
        .filter(
            write ->
                write.delete
                    || (write.ttlMicros > 0
                        && write.earliest + write.ttlMicros <= read.finished() + SLACK_MICROS))
        .map(write -> Math.max(floor, write.floor()))
        .min(Long::compare)
        .orElseThrow(
            () -> broken("nothing, though a row at " + floor + " was stored", read, candidates));
  }

  private static Violation broken(String what, RowRead read, List<RowWrite> candidates) {
    return new Violation(
        "a read returned "
            + what
            + ":\n  "
            + read
            + candidates.stream().map(write -> "\n  " + write).collect(joining()));
  }
}
