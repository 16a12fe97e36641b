package io.ringstore.storage;

import com.google.common.primitives.Longs;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.row.Version;
import io.ringstore.peer.v1.TallyRecord;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The digests and counts of one range of one table. Not thread-safe: its ledger guards it. */
@SuppressWarnings("EnumOrdinal") // Count's order is the format.
final class Tally {
  /** A due time before every clock and every mark. */
  static final long AT_ONCE = Long.MIN_VALUE;

  final TokenRange range;
  final SegmentSums segments = new SegmentSums();
  final long[] counts = new long[Count.KINDS];
  long digest;
  boolean changedSinceCheckpoint;

  /** Its bounds have changed, so its digests mean nothing until its rows are added up again. */
  boolean unaudited;

  // Per segment, no later than the truth. Kept in memory only, and absent while nothing is due.
  private long @Nullable [] freeDue;
  private long @Nullable [] purgeDue;

  Tally(TokenRange range) {
    this.range = range;
  }

  void load(TallyRecord record) {
    for (int left = record.getSegments(), i = 0; left != 0; left &= left - 1, i++) {
      segments.add(Integer.numberOfTrailingZeros(left), record.getDigests(i), record.getSizes(i));
      digest += record.getDigests(i);
    }
    Arrays.setAll(counts, i -> counts[i] + record.getCounts(i));
    unaudited |= record.getUnaudited();
  }

  TallyRecord toRecord() {
    TallyRecord.Builder record = TallyRecord.newBuilder();
    for (int segment = 0; segment < Segments.PER_RANGE; segment++) {
      if (segments.digest(segment) != 0 || segments.size(segment) != 0) {
        record
            .setSegments(record.getSegments() | 1 << segment)
            .addDigests(segments.digest(segment))
            .addSizes(segments.size(segment));
      }
    }
    return record
        .setFirstToken(range.first())
        .addAllCounts(Longs.asList(counts))
        .setUnaudited(unaudited)
        .build();
  }

  boolean isEmpty() {
    return !unaudited && digest == 0 && count(Count.BYTES) == 0;
  }

  Tally copy() {
    Tally copy = new Tally(range);
    copy.load(toRecord());
    return copy;
  }

  void add(Delta delta) {
    int segment = range.partOf(delta.token, Segments.PER_RANGE);
    segments.add(segment, delta.digest, delta.counts[Count.BYTES.ordinal()]);
    digest += delta.digest;
    for (int i = 0; i < counts.length; i++) {
      counts[i] += delta.counts[i];
    }
    changedSinceCheckpoint = true;
    expect(segment, delta.freeDue, delta.purgeDue);
  }

  long count(Count count) {
    return counts[count.ordinal()];
  }

  /** Notes that a segment will need a sweep at the given time, or at the given mark. */
  void expect(int segment, long free, long purge) {
    freeDue = lower(freeDue, segment, free);
    purgeDue = lower(purgeDue, segment, purge);
  }

  /** Has every segment swept that might need it, which finds out the due times again. */
  void expectUnknown() {
    if (count(Count.TOMBSTONES) + count(Count.EXPIRING) + count(Count.NOTES) > 0) {
      for (int segment = 0; segment < Segments.PER_RANGE; segment++) {
        expect(segment, segments.digest(segment) == 0 ? Version.NEVER : AT_ONCE, Version.NEVER);
      }
    }
  }

  /** Forgets a segment's due times, as a sweep of it begins. */
  void clearDue(int segment) {
    freeDue = cleared(freeDue, segment);
    purgeDue = cleared(purgeDue, segment);
  }

  boolean hasDueTimes() {
    return freeDue != null || purgeDue != null;
  }

  long freeDue(int segment) {
    return freeDue == null ? Version.NEVER : freeDue[segment];
  }

  long purgeDue(int segment) {
    return purgeDue == null ? Version.NEVER : purgeDue[segment];
  }

  long earliestPurgeDue() {
    return purgeDue == null ? Version.NEVER : Longs.min(purgeDue);
  }

  private static long @Nullable [] lower(long @Nullable [] due, int segment, long time) {
    if (time == Version.NEVER) {
      return due;
    }
    if (due == null) {
      due = new long[Segments.PER_RANGE];
      Arrays.fill(due, Version.NEVER);
    }
    due[segment] = Math.min(due[segment], time);
    return due;
  }

  private static long @Nullable [] cleared(long @Nullable [] due, int segment) {
    if (due == null) {
      return null;
    }
    due[segment] = Version.NEVER;
    return Longs.min(due) == Version.NEVER ? null : due;
  }
}
