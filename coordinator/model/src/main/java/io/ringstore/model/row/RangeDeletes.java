package io.ringstore.model.row;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.TreeRangeMap;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The newest range delete at every key. Immutable, and held as disjoint, ascending pieces that are
 * as long as they can be, so replicas that got the same deletes in any order hold the same pieces.
 */
public final class RangeDeletes {
  public static final RangeDeletes NONE = new RangeDeletes(List.of());

  private final List<RangeDelete> pieces;

  private RangeDeletes(List<RangeDelete> pieces) {
    this.pieces = pieces;
  }

  /** Merges deletes that may overlap and come in any order. */
  public static RangeDeletes of(Iterable<RangeDelete> deletes) {
    if (Iterables.isEmpty(deletes)) {
      return NONE;
    }
    // Oldest first, so that each simply replaces what it overlaps.
    List<RangeDelete> byAge = Lists.newArrayList(deletes);
    byAge.sort(Comparator.comparing(RangeDelete::version));
    TreeRangeMap<Key, Version> newest = TreeRangeMap.create();
    for (RangeDelete delete : byAge) {
      if (!delete.span().isEmpty()) {
        newest.putCoalescing(delete.span().toRange(), delete.version());
      }
    }
    List<RangeDelete> pieces = new ArrayList<>();
    newest
        .asMapOfRanges()
        .forEach((range, version) -> pieces.add(new RangeDelete(KeySpan.of(range), version)));
    return new RangeDeletes(List.copyOf(pieces));
  }

  public List<RangeDelete> pieces() {
    return pieces;
  }

  public boolean isEmpty() {
    return pieces.isEmpty();
  }

  /** The version of the delete that covers {@code key}, if one does. */
  public @Nullable Version covering(Key key) {
    int low = 0;
    int high = pieces.size() - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      RangeDelete piece = pieces.get(middle);
      if (key.isBefore(piece.span().from())) {
        high = middle - 1;
      } else if (key.isBefore(piece.span().to())) {
        return piece.version();
      } else {
        low = middle + 1;
      }
    }
    return null;
  }

  /** The parts that lie in {@code span}. */
  public RangeDeletes within(KeySpan span) {
    if (isEmpty()) {
      return this;
    }
    return new RangeDeletes(
        pieces.stream()
            .map(piece -> new RangeDelete(piece.span().intersect(span), piece.version()))
            .filter(piece -> !piece.span().isEmpty())
            .toList());
  }

  public RangeDeletes filter(Predicate<RangeDelete> stays) {
    return isEmpty() ? this : new RangeDeletes(pieces.stream().filter(stays).toList());
  }
}
