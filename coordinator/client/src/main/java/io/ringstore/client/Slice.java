package io.ringstore.client;

import io.ringstore.v1.Bound;
import io.ringstore.v1.KeyRange;

/**
 * Some rows of a partition. Bounds compare values, whatever a column's sort order; a bound of
 * several values compares them as a tuple. Immutable.
 */
public final class Slice {
  private final KeyRange range;

  private Slice(KeyRange.Builder range) {
    this.range = range.build();
  }

  public static Slice all() {
    return prefix();
  }

  /** The rows whose first clustering columns have these values. Bounds apply to the next ones. */
  public static Slice prefix(Object... values) {
    return new Slice(KeyRange.newBuilder().addAllPrefix(Values.list(values)));
  }

  public Slice atLeast(Object... values) {
    return new Slice(range.toBuilder().setLower(bound(values)));
  }

  public Slice above(Object... values) {
    return new Slice(range.toBuilder().setLower(bound(values).setExclusive(true)));
  }

  public Slice atMost(Object... values) {
    return new Slice(range.toBuilder().setUpper(bound(values)));
  }

  public Slice below(Object... values) {
    return new Slice(range.toBuilder().setUpper(bound(values).setExclusive(true)));
  }

  KeyRange range() {
    return range;
  }

  private static Bound.Builder bound(Object[] values) {
    return Bound.newBuilder().addAllValues(Values.list(values));
  }
}
