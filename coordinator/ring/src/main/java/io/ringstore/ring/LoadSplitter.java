package io.ringstore.ring;

import static io.ringstore.ring.ReplicaRule.contains;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Evens out a measured load over one data centre. Again and again it takes the busiest node that
 * can be helped, cuts one of its stretches where the load divides, and puts the lightest node that
 * racks allow in its place for one part. The other replicas of that part stay.
 */
public final class LoadSplitter {
  private static final int MOST_MOVES = 500;

  /** What the keys at and just below a token cost each of their {@code rf} replicas. */
  public record Point(long token, double weight, int rf) {}

  /**
   * When to stop. Both are in units of a node's due load.
   *
   * @param tolerated a node with no more than this is left alone
   * @param leastRelief a move that takes less than this off a node is not worth its copying
   */
  public record Goal(double tolerated, double leastRelief) {}

  /** The points from index {@code from} up to {@code to} lie in {@code (after, last]}. */
  @SuppressWarnings("ArrayRecordComponent") // Stretches are never compared.
  private record Stretch(long after, long last, int[] replicas, int from, int to) {}

  /** Gives the points from {@code from} up to {@code to} of a stretch to another node. */
  private record Move(int stretch, int from, int to, int gainer, double peak) {}

  private final Arrangement arrangement;
  private final List<Point> points;
  private final Map<Integer, ReplicaRule> rules = new TreeMap<>();
  private final List<Stretch> stretches = new ArrayList<>();
  private final double[] load;
  private final double[] due;

  /** No point's factor is above the arrangement's. */
  public LoadSplitter(Arrangement arrangement, List<Point> points) {
    this.arrangement = arrangement;
    this.points = points.stream().sorted(Comparator.comparingLong(Point::token)).toList();
    points.forEach(point -> rules.computeIfAbsent(point.rf, arrangement::rule));
    List<RingNode> nodes = arrangement.nodes();
    load = new double[nodes.size()];
    NavigableMap<Long, int[]> ends = arrangement.unwrapped();
    long after = ends.lastKey();
    int to = 0;
    for (Map.Entry<Long, int[]> end : ends.entrySet()) {
      int from = to;
      while (to < points.size() && this.points.get(to).token <= end.getKey()) {
        to++;
      }
      add(new Stretch(after, end.getKey(), end.getValue(), from, to));
      after = end.getKey();
    }
    double perVnode = Arrays.stream(load).sum() / nodes.stream().mapToInt(RingNode::vnodes).sum();
    due = nodes.stream().mapToDouble(node -> perVnode * node.vnodes()).toArray();
  }

  /** The greatest of the nodes' loads, each over its due. 1 if there is no load. */
  public double peak() {
    return Math.max(
        1, IntStream.range(0, load.length).mapToDouble(this::ratio).max().orElseThrow());
  }

  /** Changes the arrangement. */
  public void relieve(Goal goal) {
    boolean moved = true;
    for (int moves = 0; moved && moves < MOST_MOVES; moves++) {
      int[] lightestFirst =
          IntStream.range(0, load.length)
              .boxed()
              .sorted(Comparator.comparingDouble(this::ratio))
              .mapToInt(node -> node)
              .toArray();
      moved = false;
      for (int i = load.length - 1;
          i > 0 && !moved && ratio(lightestFirst[i]) > goal.tolerated;
          i--) {
        int busy = lightestFirst[i];
        Move move = bestMove(busy, Arrays.copyOf(lightestFirst, i));
        if (move != null && ratio(busy) - move.peak >= goal.leastRelief) {
          apply(busy, move);
          moved = true;
        }
      }
    }
  }

  private @Nullable Move bestMove(int busy, int[] lighter) {
    Move best = null;
    for (int index = 0; index < stretches.size(); index++) {
      int[] replicas = stretches.get(index).replicas;
      if (contains(replicas, busy)) {
        for (int gainer : lighter) {
          if (mayReplace(replicas, busy, gainer)) {
            best = better(best, bestCut(index, busy, gainer, true));
            best = better(best, bestCut(index, busy, gainer, false));
            break;
          }
        }
      }
    }
    return best;
  }

  /** The smallest lower or upper part that leaves the busier of the two nodes least busy. */
  private @Nullable Move bestCut(int index, int busy, int gainer, boolean lower) {
    Stretch stretch = stretches.get(index);
    Move best = null;
    double weight = 0;
    for (int count = 1; count <= stretch.to - stretch.from; count++) {
      int from = lower ? stretch.from : stretch.to - count;
      int to = from + count;
      Point point = points.get(lower ? to - 1 : from);
      weight += contains(holders(stretch.replicas, point.rf), busy) ? point.weight : 0;
      int cut = lower ? to : from;
      boolean divides =
          count == stretch.to - stretch.from || points.get(cut - 1).token != points.get(cut).token;
      if (divides) {
        double peak =
            Math.max((load[busy] - weight) / due[busy], (load[gainer] + weight) / due[gainer]);
        // A heavy key is not passed around among nodes that it would overload just the same.
        if (ratio(busy) - peak >= weight / due[busy] / 10) {
          best = better(best, new Move(index, from, to, gainer, Math.max(1, peak)));
        }
      }
    }
    return best;
  }

  /** Racks must allow it, and under each lesser factor it must change nothing else. */
  private boolean mayReplace(int[] replicas, int busy, int gainer) {
    int[] changed = replaced(replicas, busy, gainer);
    return !contains(replicas, gainer)
        && arrangement.allows(changed)
        && rules.keySet().stream()
            .allMatch(
                rf ->
                    Arrays.equals(
                        holders(changed, rf), replaced(holders(replicas, rf), busy, gainer)));
  }

  private void apply(int busy, Move move) {
    Stretch old = stretches.remove(move.stretch);
    count(old, -1);
    long after = move.from == old.from ? old.after : points.get(move.from - 1).token;
    long last = move.to == old.to ? old.last : points.get(move.to - 1).token;
    int[] changed = replaced(old.replicas, busy, move.gainer);
    arrangement.change(after, last, replicas -> changed);
    add(new Stretch(old.after, after, old.replicas, old.from, move.from));
    add(new Stretch(after, last, changed, move.from, move.to));
    add(new Stretch(last, old.last, old.replicas, move.to, old.to));
  }

  private void add(Stretch stretch) {
    if (stretch.from < stretch.to) {
      stretches.add(stretch);
      count(stretch, 1);
    }
  }

  private void count(Stretch stretch, int sign) {
    for (Point point : points.subList(stretch.from, stretch.to)) {
      for (int node : holders(stretch.replicas, point.rf)) {
        load[node] += sign * point.weight;
      }
    }
  }

  private int[] holders(int[] replicas, int rf) {
    return rf >= replicas.length
        ? replicas
        : requireNonNull(rules.get(rf)).replicas(replicas[0], replicas);
  }

  private double ratio(int node) {
    return due[node] == 0 ? 0 : load[node] / due[node];
  }

  private static @Nullable Move better(@Nullable Move first, @Nullable Move second) {
    return first == null || (second != null && second.peak < first.peak) ? second : first;
  }

  private static int[] replaced(int[] nodes, int old, int gainer) {
    return Arrays.stream(nodes).map(node -> node == old ? gainer : node).toArray();
  }
}
