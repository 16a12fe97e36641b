package io.ringstore.model.metadata;

import io.ringstore.model.key.TokenRange;
import io.ringstore.ring.TokenRing;

/**
 * The ring cut open at the smallest token, so that no range wraps: range i ends at the ring's token
 * i, and one more range runs from the last token to the end. Immutable.
 */
public final class Ranges {
  private final TokenRing ring;
  private final TokenRange[] ranges;

  Ranges(TokenRing ring) {
    this.ring = ring;
    boolean endsOnToken = ring.token(ring.size() - 1) == Long.MAX_VALUE;
    ranges = new TokenRange[ring.size() + (endsOnToken ? 0 : 1)];
    long first = Long.MIN_VALUE;
    for (int i = 0; i < ranges.length; i++) {
      ranges[i] = new TokenRange(first, i < ring.size() ? ring.token(i) : Long.MAX_VALUE);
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
    int range = ring.rangeOf(token);
    return range == 0 && token > ranges[0].last() ? ranges.length - 1 : range;
  }
}
