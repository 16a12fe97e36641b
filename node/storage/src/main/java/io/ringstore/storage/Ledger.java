package io.ringstore.storage;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.metadata.Ranges;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.Version;
import io.ringstore.peer.v1.TallyRecord;
import io.ringstore.storage.engine.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/**
 * All that a replica knows about one table without reading its rows. It is for one way of cutting
 * the ring: when that changes, a new ledger takes over and this one stays as it was. Thread-safe.
 */
public final class Ledger {
  private final int table;
  private final Ranges ranges;
  // Sparse, and iterated in an order that is the same in every run.
  private final Map<Integer, Tally> tallies = new HashMap<>();
  private final Map<Integer, Long> revisions = new HashMap<>();
  private long unreclaimedRows;

  /** False spares the frequent looks for due work a walk over every tally of every table. */
  private boolean mayHaveDueTimes;

  private volatile Standing standing = Standing.NEW;
  private volatile int[] unevenlyMarked = {};

  /** Never reset, so a reader that checks it after reading a row cannot have missed a delete. */
  private final AtomicBoolean mayHaveRangeDeletes;

  /** Ranges of an earlier ring whose records the next checkpoint removes. */
  private final List<TokenRange> obsolete = new ArrayList<>();

  Ledger(int table, Ranges ranges) {
    this(table, ranges, new AtomicBoolean());
  }

  private Ledger(int table, Ranges ranges, AtomicBoolean mayHaveRangeDeletes) {
    this.mayHaveRangeDeletes = mayHaveRangeDeletes;
    this.table = table;
    this.ranges = ranges;
  }

  public int table() {
    return table;
  }

  public Ranges ranges() {
    return ranges;
  }

  /**
   * The ranges whose digests mean nothing until {@link Store#audit} has added them up, ascending.
   */
  public synchronized int[] unaudited() {
    return rangesWhere(tally -> tally.unaudited);
  }

  /** The ranges that may hold anything, ascending. */
  public synchronized int[] occupied() {
    return rangesWhere(tally -> !tally.isEmpty());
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
    return tally == null ? new long[Segments.PER_RANGE] : tally.segments.digests();
  }

  /** The bytes in each segment of a range. They mean nothing while it is unaudited. */
  public synchronized long[] segmentSizes(int range) {
    Tally tally = tallies.get(range);
    return tally == null ? new long[Segments.PER_RANGE] : tally.segments.sizes();
  }

  public synchronized boolean holdsAnythingIn(int segment) {
    Tally tally = tallies.get(Segments.rangeOf(segment));
    return tally != null && tally.segments.digest(Segments.indexOf(segment)) != 0;
  }

  /** Whether the digests of all of some ranges can be compared. */
  public synchronized boolean isAudited(int[] someRanges) {
    return Arrays.stream(someRanges)
        .mapToObj(tallies::get)
        .noneMatch(tally -> tally != null && tally.unaudited);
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
    if (!mayHaveDueTimes) {
      return new int[0];
    }
    Marks marks = standing.marks();
    return rangesWhere(
        tally ->
            tally.earliestPurgeDue() <= micros
                && tally.earliestPurgeDue() > marks.earliestIn(tally.range));
  }

  /**
   * The ranges that were joined from parts with different marks. A sweep goes by a range's earliest
   * mark, so one replica may keep what another has purged, until a purge levels them.
   */
  public int[] unevenlyMarked() {
    return unevenlyMarked.clone();
  }

  /** The earliest mark that would purge something that is still stored, if any would. */
  public synchronized long earliestPurgeDue() {
    return tallies.values().stream().mapToLong(Tally::earliestPurgeDue).min().orElse(Version.NEVER);
  }

  /** Whether a segment still holds tombstones that its mark has purged. */
  public synchronized boolean awaitsSweep(int segment) {
    Tally tally = tallies.get(Segments.rangeOf(segment));
    return tally != null
        && tally.purgeDue(Segments.indexOf(segment)) <= standing.marks().earliestIn(tally.range);
  }

  /** The segments in which a sweep has work; with {@code all}, each that holds anything. */
  synchronized List<Integer> segmentsToSweep(long expiredMicros, boolean all) {
    mayHaveDueTimes = mayHaveDueTimes && tallies.values().stream().anyMatch(Tally::hasDueTimes);
    if (!mayHaveDueTimes && !all) {
      return List.of();
    }
    List<Integer> due = new ArrayList<>();
    tallies.forEach(
        (range, tally) -> {
          for (int i = 0; i < Segments.PER_RANGE && (all || tally.hasDueTimes()); i++) {
            int segment = Segments.of(range, i);
            if ((all && tally.segments.digest(i) != 0)
                || tally.freeDue(i) <= expiredMicros
                || awaitsSweep(segment)) {
              due.add(segment);
            }
          }
        });
    Collections.sort(due);
    return due;
  }

  synchronized OptionalLong digestAround(long token) {
    Tally tally = tallies.get(ranges.indexOf(token));
    if (tally == null) {
      return OptionalLong.of(0);
    }
    return tally.unaudited
        ? OptionalLong.empty()
        : OptionalLong.of(tally.segments.digest(tally.range.partOf(token, Segments.PER_RANGE)));
  }

  synchronized void clearDue(int segment) {
    tally(Segments.rangeOf(segment)).clearDue(Segments.indexOf(segment));
  }

  synchronized void expect(int segment, long freeDue, long purgeDue) {
    tally(Segments.rangeOf(segment)).expect(Segments.indexOf(segment), freeDue, purgeDue);
    mayHaveDueTimes = true;
  }

  synchronized void add(Delta delta) {
    Tally tally = tally(ranges.indexOf(delta.token));
    tally.add(delta);
    mayHaveDueTimes |= tally.hasDueTimes();
  }

  synchronized Tally copyOf(int range) {
    Tally tally = tallies.get(range);
    return tally == null ? new Tally(ranges.get(range)) : tally.copy();
  }

  /**
   * Rises when a range's tally is corrected or emptied, which outdates an audit that is under way.
   */
  synchronized long revision(int range) {
    return revisions.getOrDefault(range, 0L);
  }

  synchronized void clear(int range) {
    revisions.merge(range, 1L, Long::sum);
    Tally old = tally(range);
    unreclaimedRows += old.count(Count.ROWS) + old.count(Count.TOMBSTONES) + old.count(Count.NOTES);
    tallies.remove(range);
    tally(range).changedSinceCheckpoint = true;
  }

  synchronized void markAudited(int range) {
    Tally tally = tally(range);
    tally.changedSinceCheckpoint |= tally.unaudited;
    tally.unaudited = false;
    revisions.merge(range, 1L, Long::sum);
  }

  /** Takes on a stored tally. One with other bounds keeps only its counts, until an audit. */
  synchronized void load(TokenRange range, TallyRecord record) {
    int first = ranges.indexOf(range.first());
    if (ranges.get(first).equals(range)) {
      tally(first).load(record);
      return;
    }
    obsolete.add(range);
    Tally old = new Tally(range);
    old.load(record);
    for (int index = first; index <= ranges.indexOf(range.last()) && !old.isEmpty(); index++) {
      Tally tally = tally(index);
      tally.unaudited = true;
      tally.changedSinceCheckpoint = true;
      if (index == first) {
        Arrays.setAll(tally.counts, i -> tally.counts[i] + old.counts[i]);
        tally.segments.add(0, 0, old.count(Count.BYTES));
      }
    }
  }

  /** This ledger's successor on a ring with other cuts. */
  synchronized Ledger recut(Ranges next) {
    Ledger successor = new Ledger(table, next, mayHaveRangeDeletes);
    successor.setStanding(standing);
    tallies.values().forEach(tally -> successor.load(tally.range, tally.toRecord()));
    successor.tallies.values().forEach(tally -> tally.changedSinceCheckpoint = true);
    successor.finishLoading();
    return successor;
  }

  synchronized boolean hasObsoleteRecords() {
    return !obsolete.isEmpty();
  }

  /** Derives what is kept in memory only, once the checkpoint and the journal are loaded. */
  synchronized void finishLoading() {
    tallies.values().forEach(Tally::expectUnknown);
    mayHaveDueTimes = true;
  }

  /** Adds the tallies that have changed since the last call to {@code batch}. */
  synchronized void checkpoint(Batch batch) {
    obsolete.forEach(range -> batch.delete(Records.tally(table, range)));
    obsolete.clear();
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
    unevenlyMarked =
        next.marks()
            .steps()
            .filter(end -> ranges.get(ranges.indexOf(end)).last() != end)
            .mapToInt(ranges::indexOf)
            .toArray();
  }

  boolean mayHaveRangeDeletes() {
    return mayHaveRangeDeletes.get();
  }

  /** Called before the commit that stores one. */
  void expectRangeDeletes() {
    mayHaveRangeDeletes.set(true);
  }

  private int[] rangesWhere(Predicate<Tally> test) {
    return tallies.entrySet().stream()
        .filter(entry -> test.test(entry.getValue()))
        .mapToInt(Map.Entry::getKey)
        .sorted()
        .toArray();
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
