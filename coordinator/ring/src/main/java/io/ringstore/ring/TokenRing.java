package io.ringstore.ring;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The tokens of all nodes, in order. Immutable and thread-safe; lookups do not allocate.
 *
 * <p>Range {@code i} is {@code (token(i - 1), token(i)]}. Range 0 wraps: it holds all that is above
 * the last token as well as all up to the first.
 */
public final class TokenRing {
  private final List<RingNode> nodes;
  private final int size;

  /** The sorted tokens, then {@code Long.MAX_VALUE}, which ends every search. */
  private final long[] tokens;

  private final int[] owners;

  /**
   * For each value of a token's leading bits, the first range whose end has that prefix or a later
   * one. There are two to four prefixes per token, so most lookups need one comparison.
   */
  private final int[] firstRangeByPrefix;

  private final int prefixShift;

  private TokenRing(List<RingNode> nodes, long[] sortedTokens) {
    this.nodes = nodes;
    size = sortedTokens.length;
    tokens = Arrays.copyOf(sortedTokens, size + 1);
    tokens[size] = Long.MAX_VALUE;
    int prefixBits = Integer.SIZE - Integer.numberOfLeadingZeros(size) + 1;
    prefixShift = Long.SIZE - prefixBits;
    firstRangeByPrefix = new int[(1 << prefixBits) + 1];
    int range = 0;
    for (int prefix = 0; prefix < firstRangeByPrefix.length; prefix++) {
      while (range < size && prefixOf(tokens[range]) < prefix) {
        range++;
      }
      firstRangeByPrefix[prefix] = range;
    }
    owners = findOwners();
  }

  /**
   * Builds the ring. Nodes are known by their index in the list from here on.
   *
   * @throws IllegalArgumentException if there is no token, or one is held twice
   */
  public static TokenRing of(List<RingNode> nodes) {
    return of(nodes, sortedTokens(nodes));
  }

  /** For a caller that has the nodes' {@link #sortedTokens} already. */
  static TokenRing of(List<RingNode> nodes, long[] tokens) {
    if (tokens.length == 0) {
      throw new IllegalArgumentException("a ring needs at least one token");
    }
    return new TokenRing(List.copyOf(nodes), tokens);
  }

  static long[] sortedTokens(List<RingNode> nodes) {
    int size = 0;
    for (RingNode node : nodes) {
      size += node.vnodes();
    }
    long[] tokens = new long[size];
    int filled = 0;
    for (RingNode node : nodes) {
      System.arraycopy(node.tokens(), 0, tokens, filled, node.vnodes());
      filled += node.vnodes();
    }
    Arrays.sort(tokens);
    return tokens;
  }

  public List<RingNode> nodes() {
    return nodes;
  }

  /** The number of ranges, which is the number of tokens. */
  public int size() {
    return size;
  }

  /** The last token of a range. */
  public long token(int range) {
    return tokens[Objects.checkIndex(range, size)];
  }

  /** The range that holds a token. */
  public int rangeOf(long token) {
    int prefix = prefixOf(token);
    int low = firstRangeByPrefix[prefix];
    if (tokens[low] < token) {
      // A binary search, because tokens that were chosen by hand may all share one prefix.
      low++;
      int high = firstRangeByPrefix[prefix + 1];
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (tokens[middle] < token) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
    }
    return low == size ? 0 : low;
  }

  /** The index of the node whose token ends a range. */
  public int owner(int range) {
    return owners[range];
  }

  /** The fraction of the ring that a range covers. */
  public double width(int range) {
    return Arcs.fraction(token(range == 0 ? size - 1 : range - 1), token(range));
  }

  /** The fraction of the ring that each node owns, leaving replication aside. Sums to 1. */
  public double[] ownership() {
    double[] owned = new double[nodes.size()];
    for (int range = 0; range < size; range++) {
      owned[owners[range]] += width(range);
    }
    return owned;
  }

  private int prefixOf(long token) {
    return (int) ((token ^ Long.MIN_VALUE) >>> prefixShift);
  }

  private int[] findOwners() {
    int[] found = new int[size];
    Arrays.fill(found, -1);
    for (int node = 0; node < nodes.size(); node++) {
      for (long token : nodes.get(node).tokens()) {
        int range = rangeOf(token);
        if (found[range] >= 0) {
          throw new IllegalArgumentException(
              "token %s is held by both %s and %s"
                  .formatted(token, nodes.get(found[range]).name(), nodes.get(node).name()));
        }
        found[range] = node;
      }
    }
    return found;
  }
}
