package io.ringstore.storage;

import static java.util.Objects.requireNonNull;

import io.ringstore.model.key.KeySpan;
import io.ringstore.model.metadata.Ranges;

/** Numbers the equal parts into which each range is cut. A segment has a digest of its own. */
public final class Segments {
  /** On disk and in the peer protocol. */
  public static final int PER_RANGE = 32;

  private Segments() {}

  public static int of(int range, int index) {
    return range * PER_RANGE + index;
  }

  public static int rangeOf(int segment) {
    return segment / PER_RANGE;
  }

  public static int indexOf(int segment) {
    return segment % PER_RANGE;
  }

  /** The keys of a segment that holds, or once held, a row. */
  public static KeySpan keys(Ranges ranges, int table, int segment) {
    return requireNonNull(ranges.get(rangeOf(segment)).part(indexOf(segment), PER_RANGE))
        .keys(table);
  }
}
