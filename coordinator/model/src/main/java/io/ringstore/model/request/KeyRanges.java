package io.ringstore.model.request;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Bound;
import io.ringstore.v1.KeyRange;
import io.ringstore.v1.Reason;
import java.util.List;

/** Finds the keys that a {@link KeyRange} names. */
public final class KeyRanges {
  private KeyRanges() {}

  /**
   * Disjoint spans in ascending order. Bounds are on values, so there can be several: with one
   * ascending and one descending column, the tuples above (1, 1) are not adjacent on disk.
   */
  public static List<KeySpan> spans(TableSchema table, Key partition, KeyRange range) {
    Key prefix = table.keys().extend(partition, 0, range.getPrefixList());
    if (!range.hasLower() && !range.hasUpper()) {
      return List.of(KeySpan.startingWith(prefix));
    }
    RangeSet<Key> keys = TreeRangeSet.create(List.of(KeySpan.startingWith(prefix).toRange()));
    if (range.hasLower()) {
      removeOutside(keys, table, prefix, range.getPrefixCount(), range.getLower(), true);
    }
    if (range.hasUpper()) {
      removeOutside(keys, table, prefix, range.getPrefixCount(), range.getUpper(), false);
    }
    return keys.asRanges().stream().map(KeySpan::of).toList();
  }

  private static void removeOutside(
      RangeSet<Key> keys,
      TableSchema table,
      Key prefix,
      int firstColumn,
      Bound bound,
      boolean lower) {
    if (bound.getValuesCount() == 0) {
      throw new Refusal(
          Reason.INVALID_KEY,
          "the %s bound has no values; leave it out for no bound",
          lower ? "lower" : "upper");
    }
    Key whole = table.keys().extend(prefix, firstColumn, bound.getValuesList());
    Key outer = prefix;
    for (int i = 0; i < bound.getValuesCount(); i++) {
      Key inner = table.keys().extend(outer, firstColumn + i, List.of(bound.getValues(i)));
      boolean outsideComesFirst = lower != table.clusteringKey().get(firstColumn + i).descending();
      keys.remove(
          outsideComesFirst
              ? Range.closedOpen(outer, inner)
              : Range.closedOpen(inner.pastPrefix(), outer.pastPrefix()));
      outer = inner;
    }
    if (bound.getExclusive()) {
      keys.remove(KeySpan.startingWith(whole).toRange());
    }
  }
}
