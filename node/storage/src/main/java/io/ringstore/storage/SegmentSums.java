package io.ringstore.storage;

import java.util.Arrays;

/**
 * The digest and the bytes of each segment of one range. Only segments that have held something
 * take room, so a small table costs little however many ranges there are. Not thread-safe.
 */
final class SegmentSums {
  private static final long[] NONE = {};

  /** A bit for each segment that has a place in {@link #sums}. */
  private int present;

  /** A digest and then a size, for each of those segments in order. */
  private long[] sums = NONE;

  long digest(int segment) {
    return has(segment) ? sums[place(segment)] : 0;
  }

  long size(int segment) {
    return has(segment) ? sums[place(segment) + 1] : 0;
  }

  long[] digests() {
    long[] digests = new long[Segments.PER_RANGE];
    Arrays.setAll(digests, this::digest);
    return digests;
  }

  long[] sizes() {
    long[] sizes = new long[Segments.PER_RANGE];
    Arrays.setAll(sizes, this::size);
    return sizes;
  }

  void add(int segment, long digest, long size) {
    int place = place(segment);
    if (!has(segment)) {
      long[] wider = new long[sums.length + 2];
      System.arraycopy(sums, 0, wider, 0, place);
      System.arraycopy(sums, place, wider, place + 2, sums.length - place);
      sums = wider;
      present |= 1 << segment;
    }
    sums[place] += digest;
    sums[place + 1] += size;
  }

  private boolean has(int segment) {
    return (present & 1 << segment) != 0;
  }

  private int place(int segment) {
    return 2 * Integer.bitCount(present & ((1 << segment) - 1));
  }
}
