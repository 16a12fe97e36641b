package io.ringstore.storage;

import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.model.metadata.Ranges;
import io.ringstore.model.row.Marks;
import io.ringstore.peer.v1.TallyRecord;
import io.ringstore.storage.engine.Batch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All that a replica knows about one table without reading its rows. Thread-safe. */
public final class Ledger {
  private final int table;
  private final Ranges ranges;
  // Sparse, and iterated in an order that is the same in every run.
  private final Map<Integer, Tally> tallies = new HashMap<>();
  private long unreclaimedRows;
  private volatile Standing standing = Standing.NEW;

  /** Never reset, so a reader that checks it after reading a row cannot have missed a delete. */
  private volatile boolean mayHaveRangeDeletes;

  Ledger(int table, Ranges ranges) {
    this.table = table;
    this.ranges = ranges;
  }

  public int table() {
    return table;
  }

  public Standing standing() {
    return standing;
  }

  public synchronized long digest(int range) {
    Tally tally = tallies.get(range);
    return tally == null ? 0 : tally.digest;
  }

  /** The sum of the digests of some ranges. */
  public synchronized long digest(int[] someRanges) {
    long sum = 0;
    for (int i = 0; i < someRanges.length && !tallies.isEmpty(); i++) {
      sum += digest(someRanges[i]);
    }
    return sum;
  }

  public synchronized long[] segmentDigests(int range) {
    Tally tally = tallies.get(range);
    return tally == null ? new long[Segments.PER_RANGE] : tally.digests.clone();
  }

  public synchronized long count(Count count) {
    return tallies.values().stream().mapToLong(tally -> tally.count(count)).sum();
  }

  public synchronized long count(Count count, int range) {
    Tally tally = tallies.get(range);
    return tally == null ? 0 : tally.count(count);
  }

  /** The ranges with a tombstone that a mark at {@code micros} would purge, and theirs does not. */
  public synchronized int[] purgeableAt(long micros) {
    Marks marks = standing.marks();
    return tallies.entrySet().stream()
        .filter(entry -> entry.getValue().earliestPurgeDue() <= micros)
        .filter(
            entry -> entry.getValue().earliestPurgeDue() > marks.at(entry.getValue().range.last()))
        .mapToInt(Map.Entry::getKey)
        .sorted()
        .toArray();
  }

  /** Whether a segment still holds tombstones that its mark has purged. */
  public synchronized boolean awaitsSweep(int segment) {
    Tally tally = tallies.get(Segments.rangeOf(segment));
    return tally != null
        && tally.purgeDue(Segments.indexOf(segment)) <= standing.marks().at(tally.range.last());
  }

  /** The segments in which a sweep has work; with {@code all}, each that holds anything. */
  synchronized List<Integer> segmentsToSweep(long expiredMicros, boolean all) {
    List<Integer> due = new ArrayList<>();
    tallies.forEach(
        (range, tally) -> {
          for (int i = 0; i < Segments.PER_RANGE && (all || tally.hasDueTimes()); i++) {
            int segment = Segments.of(range, i);
            if ((all && tally.digests[i] != 0)
                || tally.freeDue(i) <= expiredMicros
                || awaitsSweep(segment)) {
              due.add(segment);
            }
          }
        });
    Collections.sort(due);
    return due;
  }

  synchronized void clearDue(int segment) {
    tally(Segments.rangeOf(segment)).clearDue(Segments.indexOf(segment));
  }

  synchronized void expect(int segment, long freeDue, long purgeDue) {
    tally(Segments.rangeOf(segment)).expect(Segments.indexOf(segment), freeDue, purgeDue);
  }

  synchronized void add(Delta delta) {
    tally(ranges.indexOf(delta.token)).add(delta);
  }

  synchronized Tally copyOf(int range) {
    Tally tally = tallies.get(range);
    return tally == null ? new Tally(ranges.get(range)) : tally.copy();
  }

  synchronized void clear(int range) {
    tallies.remove(range);
    tally(range).changedSinceCheckpoint = true;
  }

  synchronized void load(TallyRecord record) {
    Tally tally = tally(ranges.indexOf(record.getFirstToken()));
    checkState(tally.range.first() == record.getFirstToken(), "the digests are of another ring");
    tally.load(record);
  }

  /** Derives what is kept in memory only, once the checkpoint and the journal are loaded. */
  synchronized void finishLoading() {
    tallies.values().forEach(Tally::expectUnknown);
    mayHaveRangeDeletes = count(Count.RANGE_DELETES) > 0;
  }

  /** Adds the tallies that have changed since the last call to {@code batch}. */
  synchronized void checkpoint(Batch batch) {
    for (Tally tally : tallies.values()) {
      if (tally.changedSinceCheckpoint) {
        batch.put(Records.tally(table, tally.range), tally.toRecord().toByteArray());
        tally.changedSinceCheckpoint = false;
      }
    }
  }

  /** Counts swept rows whose space the engine may still hold, and returns the total. */
  @CanIgnoreReturnValue
  synchronized long addUnreclaimedRows(long rows) {
    unreclaimedRows += rows;
    return unreclaimedRows;
  }

  void setStanding(Standing next) {
    standing = next;
  }

  boolean mayHaveRangeDeletes() {
    return mayHaveRangeDeletes;
  }

  /** Called before the commit that stores one. */
  void expectRangeDeletes() {
    mayHaveRangeDeletes = true;
  }

  private Tally tally(int range) {
    Tally tally = tallies.get(range);
    if (tally == null) {
      tally = new Tally(ranges.get(range));
      tallies.put(range, tally);
    }
    return tally;
  }
}
