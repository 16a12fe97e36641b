package io.ringstore.ring;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * One data centre's placement, open to change stretch by stretch. Not thread-safe.
 *
 * <p>A change never moves a node's own tokens. It is brought about by <em>extra</em> ones: a few
 * consecutive tokens, held by the wanted replicas in order, are what the walk up the ring meets
 * first. Another such run below the stretch keeps the change from reaching further. The extra
 * tokens are derived anew from the wanted placement each time, so undoing a change removes them.
 *
 * <p>The replicas are those of the greatest replication factor in use. A lesser factor takes some
 * of them. The few tokens within a run belong to no stretch, and get whatever replicas come of it.
 */
public final class Arrangement {
  /** Room for the runs of all data centres at one place. A stretch is wider. */
  private static final long RUN_ROOM = 1 << 10;

  private final List<RingNode> nodes;
  private final TokenRing own;
  private final ReplicaRule rule;

  /** The replicas of each stretch, by its last token. The first wraps. */
  private final TreeMap<Long, int[]> stretches = new TreeMap<>();

  /**
   * Both lists have the same nodes of one data centre, which are known by their index from here on.
   *
   * @param nodes with their own tokens only
   * @param present with their extra tokens too
   */
  public Arrangement(List<RingNode> nodes, List<RingNode> present, int rf) {
    this.nodes = List.copyOf(nodes);
    own = TokenRing.of(nodes);
    rule = rule(rf);
    TokenRing ring = TokenRing.of(present);
    Placement placement = Placement.of(ring, Map.of(nodes.get(0).dc(), rf));
    for (int range = 0; range < ring.size(); range++) {
      long before = ring.token(Math.floorMod(range - 1, ring.size()));
      if (ring.size() == 1 || !isClose(before, ring.token(range))) {
        stretches.put(ring.token(range), placement.replicas(range));
      }
    }
  }

  /**
   * Makes a node the first replica of the tokens in {@code (after, last]}, which may wrap. The
   * present first one stays a replica only if the node was one already, or if racks leave no other
   * choice.
   */
  public void lead(long after, long last, int node) {
    change(
        after,
        last,
        replicas -> {
          // The first goes to the node's place or, if it had none, behind all others.
          IntStream others =
              Arrays.stream(replicas).skip(1).map(old -> old == node ? replicas[0] : old);
          return rule.replicas(
              node, IntStream.concat(others, IntStream.of(replicas[0])).distinct().toArray());
        });
  }

  /**
   * Each node's extra tokens, ascending, for the placement as it is now wanted.
   *
   * @param taken the tokens that are held in other data centres
   */
  public long[][] extraTokens(LongPredicate taken) {
    TreeMap<Long, Integer> extra = new TreeMap<>();
    TreeSet<Long> places = new TreeSet<>(stretches.keySet());
    IntStream.range(0, own.size()).forEach(range -> places.add(own.token(range)));
    int[] next = stretches.firstEntry().getValue();
    for (long place : places.descendingSet()) {
      if (isOwn(place)) {
        next = rule.replicas(own.owner(own.rangeOf(place)), next);
      }
      int[] wanted = stretches.get(place);
      if (wanted != null && !Arrays.equals(wanted, next)) {
        long token = isOwn(place) ? place - RUN_ROOM : place;
        for (int node : shortestRun(wanted, next)) {
          while (token == Long.MIN_VALUE
              || taken.test(token)
              || isOwn(token)
              || extra.containsKey(token)) {
            token++;
          }
          extra.put(token, node);
        }
        next = wanted;
      }
    }
    LongStream.Builder[] byNode = new LongStream.Builder[nodes.size()];
    Arrays.setAll(byNode, node -> LongStream.builder());
    extra.forEach((token, node) -> byNode[node].add(token));
    return Arrays.stream(byNode).map(tokens -> tokens.build().toArray()).toArray(long[][]::new);
  }

  List<RingNode> nodes() {
    return nodes;
  }

  ReplicaRule rule(int rf) {
    return new ReplicaRule(nodes, Map.of(nodes.get(0).dc(), rf));
  }

  /** The replicas of each stretch by its last token, with an end at the ring's greatest token. */
  NavigableMap<Long, int[]> unwrapped() {
    cutAt(Long.MAX_VALUE - 2 * RUN_ROOM);
    return Collections.unmodifiableNavigableMap(stretches);
  }

  /** Whether racks allow these replicas. */
  boolean allows(int[] replicas) {
    return Arrays.equals(walk(replicas, new int[0]), replicas);
  }

  /** Replaces the replicas in {@code (after, last]} with others that racks allow. */
  void change(long after, long last, UnaryOperator<int[]> change) {
    long from = cutAt(after);
    long to = cutAt(last);
    if (from < to) {
      stretches.subMap(from, false, to, true).replaceAll((end, old) -> change.apply(old));
    } else if (from > to || after == last) {
      stretches.tailMap(from, false).replaceAll((end, old) -> change.apply(old));
      stretches.headMap(to, true).replaceAll((end, old) -> change.apply(old));
    }
  }

  /** Has a stretch end at a token or very near it, and gives that end. */
  private long cutAt(long token) {
    Map.Entry<Long, int[]> around =
        requireNonNullElse(stretches.ceilingEntry(token), stretches.firstEntry());
    long below = requireNonNullElse(stretches.lowerKey(token), stretches.lastKey());
    if (isClose(token, around.getKey())) {
      return around.getKey();
    }
    if (isClose(below, token)) {
      return below;
    }
    stretches.put(token, around.getValue());
    return token;
  }

  private int[] shortestRun(int[] wanted, int[] next) {
    int length = 1;
    while (length < wanted.length
        && !Arrays.equals(walk(Arrays.copyOf(wanted, length), next), wanted)) {
      length++;
    }
    return Arrays.copyOf(wanted, length);
  }

  /** The replicas of what lies below a run, given those of what lies above it. */
  private int[] walk(int[] run, int[] next) {
    int[] replicas = next;
    for (int i = run.length - 1; i >= 0; i--) {
      replicas = rule.replicas(run[i], replicas);
    }
    return replicas;
  }

  private boolean isOwn(long token) {
    return own.token(own.rangeOf(token)) == token;
  }

  private static boolean isClose(long lower, long upper) {
    return Long.compareUnsigned(upper - lower, RUN_ROOM) <= 0;
  }
}
