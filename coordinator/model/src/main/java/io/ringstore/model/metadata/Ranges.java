package io.ringstore.model.metadata;

import io.ringstore.model.key.TokenRange;
import io.ringstore.model.row.Marks;
import io.ringstore.ring.RingNode;
import io.ringstore.ring.TokenRing;
import java.util.Arrays;
import java.util.List;

/**
 * The ring cut open at the smallest token, so that no range wraps: range i ends at token i, and one
 * more range runs from the last token to the end. During a plan the tokens of both rings cut it, so
 * that each range has one set of replicas before and one after. Immutable.
 */
public final class Ranges {
  private final long[] cuts;
  private final TokenRing lookup;
  private final TokenRange[] ranges;

  /** {@code cuts} are distinct and ascending. */
  Ranges(long[] cuts) {
    this.cuts = cuts;
    lookup = TokenRing.of(List.of(new RingNode("all", "all", "all", cuts)));
    boolean endsOnToken = cuts[cuts.length - 1] == Long.MAX_VALUE;
    ranges = new TokenRange[cuts.length + (endsOnToken ? 0 : 1)];
    long first = Long.MIN_VALUE;
    for (int i = 0; i < ranges.length; i++) {
      ranges[i] = new TokenRange(first, i < cuts.length ? cuts[i] : Long.MAX_VALUE);
      first = ranges[i].last() + 1;
    }
  }

  public int size() {
    return ranges.length;
  }

  public TokenRange get(int range) {
    return ranges[range];
  }

  public int indexOf(long token) {
    int range = lookup.rangeOf(token);
    return range == 0 && token > ranges[0].last() ? ranges.length - 1 : range;
  }

  /** {@code time} on some ranges, which must be ascending, and nothing elsewhere. */
  public Marks marks(int[] some, long time) {
    return Marks.of(Arrays.stream(some).mapToObj(this::get).toList(), time);
  }

  boolean isCutAt(long[] tokens) {
    return Arrays.equals(cuts, tokens);
  }
}
