package io.ringstore.ring;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Adds tokens to a draft and slides them, to lower the summed cost of its ledgers. */
final class Balancer {
  private static final List<Integer> COMMON_FACTORS = List.of(1, 2, 3, 4, 5);

  /** What another replication factor counts for, against 1 for the given one. */
  private static final double OTHER_FACTOR_IMPORTANCE = 0.01;

  /**
   * What even widths count for when a token is added. The reward for a cut grows with the fourth
   * power of the width, so that a range far above the mean is cut even at some cost in balance.
   */
  private static final double WIDTH_IMPORTANCE = 0.0001;

  private static final int MIN_CANDIDATES = 16;
  private static final int MAX_CANDIDATES = 512;

  /** Cuts the search short for a sparse rack, each of whose tokens affects many ranges. */
  private static final int MAX_AFFECTED_RANGES_PER_TOKEN = 50_000;

  /** A candidate is the widest of this many random ranges. */
  private static final int DRAWS_PER_CANDIDATE = 3;

  /** The least part of the space between its neighbours that a token leaves on either side. */
  private static final double MARGIN = 0.12;

  private static final int SWEEPS = 24;

  /**
   * The part of the way that the first sweep goes, and how that part grows from one to the next.
   */
  private static final double FIRST_STRIDE = 1.0 / 128;

  private static final double STRIDE_GROWTH = 1.5;

  private final Draft draft;
  private final int candidates;
  private final List<Ledger> ledgers = new ArrayList<>();

  /** The nodes are those of the finished ring; only their places and token counts are read. */
  Balancer(Draft draft, List<RingNode> nodes, int rf) {
    this.draft = draft;
    // The more nodes there are, the more tries it takes to meet the most loaded ones.
    candidates = Math.min(2 * MIN_CANDIDATES + nodes.size(), MAX_CANDIDATES);
    // With no more nodes than replicas, every node holds everything wherever the tokens are.
    if (rf < nodes.size()) {
      ledgers.add(new Ledger(draft, nodes, rf, 1));
    }
    for (int other : COMMON_FACTORS) {
      if (other != rf && other < nodes.size()) {
        ledgers.add(new Ledger(draft, nodes, other, OTHER_FACTOR_IMPORTANCE));
      }
    }
  }

  /** Gives a node one more token, in the best of some randomly drawn ranges. */
  void addToken(int node, Random random) {
    int best = 0;
    double leastCost = Double.POSITIVE_INFINITY;
    int affected = 0;
    for (int tried = 0; tried < candidates; tried++) {
      if (tried >= MIN_CANDIDATES && affected > MAX_AFFECTED_RANGES_PER_TOKEN) {
        break;
      }
      int candidate = drawWideRange(random);
      Parabola cost = new Parabola();
      int added = draft.insertBefore(candidate, node);
      affected += price(added, cost, false);
      double least = cost.at(withinMargins(added, cost.lowestPoint()));
      draft.removeLast();
      if (least < leastCost) {
        leastCost = least;
        best = candidate;
      }
    }
    Parabola cost = new Parabola();
    int added = draft.insertBefore(best, node);
    price(added, cost, true);
    slide(added, cost.lowestPoint());
  }

  /**
   * Slides each new token towards its best place, several times over. The first sweeps go only a
   * little of the way, so that a node's error is spread over many of its ranges.
   */
  void slideNewTokens() {
    double stride = FIRST_STRIDE;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      for (int range = draft.firstNewRange(); range < draft.size(); range++) {
        Parabola cost = new Parabola();
        for (Ledger ledger : ledgers) {
          ledger.priceSlide(range, cost);
        }
        slide(range, stride * cost.lowestPoint());
      }
      stride = Math.min(1, stride * STRIDE_GROWTH);
    }
  }

  private int price(int added, Parabola cost, boolean keep) {
    double width = draft.width(draft.next(added));
    double weight = WIDTH_IMPORTANCE * width * width;
    cost.addGrowing(weight, 0);
    cost.addShrinking(weight, width);
    int affected = 0;
    for (Ledger ledger : ledgers) {
      affected += ledger.insert(added, cost, keep);
    }
    return affected;
  }

  private int drawWideRange(Random random) {
    int widest = random.nextInt(draft.size());
    for (int draw = 1; draw < DRAWS_PER_CANDIDATE; draw++) {
      int range = random.nextInt(draft.size());
      if (draft.width(range) > draft.width(widest)) {
        widest = range;
      }
    }
    return widest;
  }

  private void slide(int range, double wanted) {
    double distance = withinMargins(range, wanted);
    draft.slide(range, distance);
    for (Ledger ledger : ledgers) {
      ledger.slide(range, distance);
    }
  }

  private double withinMargins(int range, double distance) {
    double below = draft.width(range);
    double above = draft.width(draft.next(range));
    double margin = MARGIN * (below + above);
    return Math.max(margin - below, Math.min(above - margin, distance));
  }
}
