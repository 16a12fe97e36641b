package io.ringstore.ring;

import java.util.Random;

/**
 * One data centre's ring while tokens are being chosen: a circular list of ranges, each known by
 * its width and by the node whose token ends it. Existing ranges come first, in ring order.
 *
 * <p>Widths are scaled so that the finished ring's mean is 1.
 */
final class Draft {
  /**
   * How far founding widths stray from the mean. A node that joins needs pieces of mean width; cut
   * from ranges that were all equal, they would leave slivers.
   */
  private static final double FOUNDING_SPREAD = 0.5;

  private final int[] owner;
  private final int[] previous;
  private final int[] next;
  private final double[] width;
  private final int[] vnodes;

  /** The tokens of the ranges that cannot move. A founding draft has none. */
  private final long[] fixedTokens;

  /** The token that ends range 0. */
  private final long origin;

  private int size;

  private Draft(int nodeCount, long[] fixedTokens, int newTokens, long origin) {
    int capacity = fixedTokens.length + newTokens;
    owner = new int[capacity];
    previous = new int[capacity];
    next = new int[capacity];
    width = new double[capacity];
    vnodes = new int[nodeCount];
    this.fixedTokens = fixedTokens;
    this.origin = origin;
  }

  /** A whole ring of new tokens, with these owners in this order. */
  static Draft founding(int nodeCount, int[] owners, Random random) {
    Draft draft = new Draft(nodeCount, new long[0], owners.length, random.nextLong());
    double excess = 0;
    for (int range = 0; range < owners.length; range++) {
      draft.append(owners[range], 1 + FOUNDING_SPREAD * (2 * random.nextDouble() - 1));
      excess += draft.width[range] - 1;
    }
    for (int range = 0; range < owners.length; range++) {
      draft.width[range] /= 1 + excess / owners.length;
    }
    return draft;
  }

  /** An existing ring, with room for more tokens. */
  static Draft extending(TokenRing ring, int nodeCount, int newTokens) {
    Draft draft = new Draft(nodeCount, new long[ring.size()], newTokens, ring.token(0));
    for (int range = 0; range < ring.size(); range++) {
      draft.fixedTokens[range] = ring.token(range);
      draft.append(ring.owner(range), ring.width(range) * draft.capacity());
    }
    return draft;
  }

  int size() {
    return size;
  }

  int capacity() {
    return owner.length;
  }

  /** Ranges from this one on end in new tokens. */
  int firstNewRange() {
    return fixedTokens.length;
  }

  int owner(int range) {
    return owner[range];
  }

  int previous(int range) {
    return previous[range];
  }

  int next(int range) {
    return next[range];
  }

  double width(int range) {
    return width[range];
  }

  /** How many tokens a node has so far. */
  int vnodes(int node) {
    return vnodes[node];
  }

  /** Adds a token at the very start of a range, and returns the empty range that it ends. */
  int insertBefore(int range, int node) {
    int added = size++;
    owner[added] = node;
    vnodes[node]++;
    previous[added] = previous[range];
    next[added] = range;
    next[previous[range]] = added;
    previous[range] = added;
    return added;
  }

  /** Takes back the last insertion, which must still be empty. */
  void removeLast() {
    int removed = --size;
    vnodes[owner[removed]]--;
    next[previous[removed]] = next[removed];
    previous[next[removed]] = previous[removed];
  }

  /** Moves the token that ends a range up the ring, or down for a negative distance. */
  void slide(int range, double distance) {
    width[range] += distance;
    width[next[range]] -= distance;
  }

  /** The tokens of each node, in ring order. */
  long[][] tokensByNode() {
    long[][] tokens = new long[vnodes.length][];
    int[] filled = new int[vnodes.length];
    for (int node = 0; node < tokens.length; node++) {
      tokens[node] = new long[vnodes[node]];
    }
    long token = origin;
    int range = 0;
    for (int visited = 0; visited < size; visited++) {
      if (range < fixedTokens.length) {
        token = fixedTokens[range];
      }
      tokens[owner[range]][filled[owner[range]]++] = token;
      range = next[range];
      token = Arcs.advance(token, width[range] / size);
    }
    return tokens;
  }

  private void append(int node, double rangeWidth) {
    width[insertBefore(0, node)] = rangeWidth;
  }
}
