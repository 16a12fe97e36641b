package io.ringstore.ring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes load off one data centre's overloaded nodes by sliding tokens between their neighbours.
 *
 * <p>A slide passes load from one node to one other, and moves just that much data. So this is a
 * flow problem. Only what is above a node's limit leaves it, by the fewest hops, and in the largest
 * pieces so that few tokens move.
 *
 * <p>Racks decide where load can flow. Nodes that can pass load only among themselves are due their
 * own mean, which needs no model of the racks. Loads are in mean range widths.
 */
final class Leveller {
  /** Sliding a range's token in a direction, 1 or -1, passes load from one node to another. */
  private record Slide(int range, int direction, int from, int to) {}

  /** Load over due share that counts as balanced. */
  private static final double TOLERATED = 1.005;

  /** A little less, so that the result is safely balanced. */
  private static final double AIM = 1.0045;

  /** No range is squeezed below this width. */
  private static final double MIN_WIDTH = 0.05;

  private static final double NEGLIGIBLE = 1e-4;

  private final TokenRing ring;
  private final Draft draft;
  private final Ledger ledger;
  private final List<List<Slide>> slidesFrom = new ArrayList<>();
  private final double[] shift;

  /** For each node, the most load per vnode that it should end with. */
  private final double[] level;

  /** The ring's nodes are of one data centre, and all have tokens. */
  Leveller(TokenRing ring, int rf) {
    this.ring = ring;
    draft = Draft.extending(ring, ring.nodes().size(), 0);
    ledger = new Ledger(draft, ring.nodes(), rf, 1);
    shift = new double[ring.size()];
    level = new double[ring.nodes().size()];
    for (int node = 0; node < level.length; node++) {
      slidesFrom.add(new ArrayList<>());
    }
    for (int range = 0; range < ring.size(); range++) {
      int owner = ring.owner(range);
      int displaced = ledger.displacedBy(range);
      if (displaced != Ledger.NOBODY) {
        slidesFrom.get(displaced).add(new Slide(range, 1, displaced, owner));
        slidesFrom.get(owner).add(new Slide(range, -1, owner, displaced));
      }
    }
  }

  /** The token that should end each range. Call it once. */
  long[] levelledTokens() {
    boolean[] seen = new boolean[level.length];
    for (int node = 0; node < level.length; node++) {
      if (!seen[node]) {
        levelOut(connectedTo(node, seen));
      }
    }
    long[] tokens = new long[shift.length];
    Arrays.setAll(tokens, range -> Arcs.advance(ring.token(range), shift[range] / shift.length));
    return tokens;
  }

  private List<Integer> connectedTo(int first, boolean[] seen) {
    List<Integer> nodes = new ArrayList<>(List.of(first));
    seen[first] = true;
    for (int i = 0; i < nodes.size(); i++) {
      for (Slide slide : slidesFrom.get(nodes.get(i))) {
        if (!seen[slide.to()]) {
          seen[slide.to()] = true;
          nodes.add(slide.to());
        }
      }
    }
    return nodes;
  }

  private void levelOut(List<Integer> nodes) {
    nodes.sort(Comparator.comparingDouble(this::loadPerVnode).reversed());
    if (loadPerVnode(nodes.get(0)) <= TOLERATED * meanLoadPerVnode(nodes)) {
      return;
    }
    raiseLevel(nodes);
    // All direct slides come first, so that no detour uses up another node's direct way.
    for (int node : nodes) {
      Slide direct;
      while (isOverloaded(node) && (direct = widestOutlet(node, node)) != null) {
        pass(List.of(direct), node);
      }
    }
    for (int node : nodes) {
      while (isOverloaded(node)) {
        relieve(node);
      }
    }
  }

  /** Passes some load to the nearest node with room, or finds that there is none. */
  private void relieve(int source) {
    Slide[] arrival = new Slide[level.length];
    List<Integer> reached = new ArrayList<>(List.of(source));
    for (int i = 0; i < reached.size(); i++) {
      int node = reached.get(i);
      Slide outlet = widestOutlet(node, source);
      if (outlet != null) {
        List<Slide> path = new ArrayList<>();
        for (Slide hop = outlet; hop != null; hop = arrival[hop.from()]) {
          path.add(hop);
        }
        pass(path, source);
        return;
      }
      for (Slide slide : slidesFrom.get(node)) {
        Slide known = arrival[slide.to()];
        if (known == null && isOpen(slide, source)) {
          reached.add(slide.to());
          arrival[slide.to()] = slide;
        } else if (known != null && known.from() == node && slack(slide) > slack(known)) {
          arrival[slide.to()] = slide;
        }
      }
    }
    raiseLevel(reached);
  }

  /** The slide by which the most of a source's load can leave a node for one that has room. */
  private @Nullable Slide widestOutlet(int node, int source) {
    Slide widest = null;
    double most = NEGLIGIBLE;
    for (Slide slide : slidesFrom.get(node)) {
      if (room(slide.to()) > most && isOpen(slide, source) && slack(slide) > most) {
        most = Math.min(slack(slide), room(slide.to()));
        widest = slide;
      }
    }
    return widest;
  }

  /** A node with a higher level than the source is among those that are stuck with too much. */
  private boolean isOpen(Slide slide, int source) {
    return slide.to() != source && level[slide.to()] <= level[source] && slack(slide) > NEGLIGIBLE;
  }

  /** Passes as much of the excess as fits along a path, which is listed from its far end. */
  private void pass(List<Slide> path, int source) {
    double amount = Math.min(-room(source), room(path.get(0).to()));
    for (Slide hop : path) {
      // Two hops may squeeze one range from both ends.
      long sharing = path.stream().filter(other -> squeezed(other) == squeezed(hop)).count();
      amount = Math.min(amount, slack(hop) / sharing);
    }
    for (Slide hop : path) {
      double distance = hop.direction() * amount;
      shift[hop.range()] += distance;
      draft.slide(hop.range(), distance);
      ledger.slide(hop.range(), distance);
    }
  }

  /** Afterwards, at least one of the nodes has more than negligible room. */
  private void raiseLevel(List<Integer> nodes) {
    double mean = meanLoadPerVnode(nodes);
    double raised = Math.max(AIM * mean, mean + 2 * NEGLIGIBLE);
    for (int node : nodes) {
      level[node] = Math.max(level[node], raised);
    }
  }

  private int squeezed(Slide slide) {
    return slide.direction() > 0 ? draft.next(slide.range()) : slide.range();
  }

  private double slack(Slide slide) {
    return draft.width(squeezed(slide)) - MIN_WIDTH;
  }

  private boolean isOverloaded(int node) {
    return room(node) < -NEGLIGIBLE;
  }

  private double room(int node) {
    return level[node] * draft.vnodes(node) - ledger.load(node);
  }

  private double loadPerVnode(int node) {
    return ledger.load(node) / draft.vnodes(node);
  }

  private double meanLoadPerVnode(List<Integer> nodes) {
    // Not a stream's sum, whose rounding is left to the JVM.
    double load = 0;
    int vnodes = 0;
    for (int node : nodes) {
      load += ledger.load(node);
      vnodes += draft.vnodes(node);
    }
    return load / vnodes;
  }
}
