package io.ringstore.ring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * A {@link TokenRing} whose nodes are a caller's values, and whose tokens come from hashing and so
 * may collide. Immutable.
 */
final class HashedRing<T> {
  /** What becomes of a token that an earlier value holds already. */
  enum OnCollision {
    DROP,
    /** It is hashed again until it is free, so that its value keeps its share of the ring. */
    REHASH
  }

  private final List<T> values;
  private final TokenRing ring;

  /** There must be a token. {@code tokens[i]} are those of {@code values.get(i)}. */
  HashedRing(List<T> values, long[][] tokens, OnCollision onCollision) {
    this.values = List.copyOf(values);
    List<RingNode> nodes = asNodes(tokens);
    long[] all = TokenRing.sortedTokens(nodes);
    Set<Long> contested = repeatsIn(all);
    ring =
        contested.isEmpty()
            ? TokenRing.of(nodes, all)
            : TokenRing.of(asNodes(settle(tokens, all, contested, onCollision)));
  }

  List<T> values() {
    return values;
  }

  TokenRing tokenRing() {
    return ring;
  }

  /** The value with the first token at or after this one. Does not allocate. */
  T owner(long token) {
    return values.get(ring.owner(ring.rangeOf(token)));
  }

  /**
   * The first {@code count} distinct values met going up the ring, or all if there are fewer.
   * Values without tokens come last.
   */
  List<T> owners(long token, int count) {
    checkCount(count);
    int wanted = Math.min(count, values.size());
    List<T> found = new ArrayList<>(wanted);
    BitSet met = new BitSet(values.size());
    int first = ring.rangeOf(token);
    for (int step = 0; step < ring.size() && found.size() < wanted; step++) {
      int node = ring.owner((first + step) % ring.size());
      if (!met.get(node)) {
        met.set(node);
        found.add(values.get(node));
      }
    }
    for (int node = met.nextClearBit(0); found.size() < wanted; node = met.nextClearBit(node + 1)) {
      found.add(values.get(node));
    }
    return Collections.unmodifiableList(found);
  }

  static void checkCount(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("the count must be at least 0, not " + count);
    }
  }

  private static List<RingNode> asNodes(long[][] tokens) {
    List<RingNode> nodes = new ArrayList<>();
    for (long[] own : tokens) {
      nodes.add(new RingNode(Integer.toString(nodes.size()), "", "", own));
    }
    return nodes;
  }

  private static Set<Long> repeatsIn(long[] sorted) {
    Set<Long> repeats = new HashSet<>();
    for (int i = 1; i < sorted.length; i++) {
      if (sorted[i] == sorted[i - 1]) {
        repeats.add(sorted[i]);
      }
    }
    return repeats;
  }

  private static long[][] settle(
      long[][] tokens, long[] all, Set<Long> contested, OnCollision onCollision) {
    Set<Long> given = new HashSet<>();
    long[][] settled = new long[tokens.length][];
    for (int node = 0; node < tokens.length; node++) {
      LongStream.Builder kept = LongStream.builder();
      for (long token : tokens[node]) {
        if (!contested.contains(token) || given.add(token)) {
          kept.add(token);
        } else if (onCollision == OnCollision.REHASH) {
          kept.add(rehash(token, all, given));
        }
      }
      settled[node] = kept.build().toArray();
    }
    return settled;
  }

  /** Ends because the hash is a bijection: no candidate comes twice. */
  private static long rehash(long token, long[] taken, Set<Long> given) {
    for (long seed = token + 1; ; seed++) {
      long candidate = Murmur3.avalanche(seed);
      if (Arrays.binarySearch(taken, candidate) < 0 && given.add(candidate)) {
        return candidate;
      }
    }
  }
}
