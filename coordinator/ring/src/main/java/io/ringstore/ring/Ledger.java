package io.ringstore.ring;

import static io.ringstore.ring.ReplicaRule.contains;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The replicas of a draft's ranges at one replication factor, and the load that they put on each
 * node: the total width of which it holds a replica.
 *
 * <p>Its cost is the sum over nodes of {@code load² / vnodes}. The total load is fixed, so that sum
 * is least when load is in proportion to vnodes, or as near to it as racks allow. No target shares
 * need to be worked out.
 */
final class Ledger {
  static final int NOBODY = -1;

  private final Draft draft;
  private final ReplicaRule rule;
  private final double importance;
  private final int[][] replicas;
  private final double[] load;

  /** What a trial insertion would add to each node's load; all zero between trials. */
  private final double[] trialChange;

  /** The nodes whose trial change is not zero. */
  private final int[] touched;

  private int touchedCount;

  /** The draft's ranges must still be in ring order. */
  Ledger(Draft draft, List<RingNode> nodes, int rf, double importance) {
    this.draft = draft;
    this.importance = importance / rf / rf;
    rule = new ReplicaRule(nodes, Map.of(nodes.get(0).dc(), rf));
    int[] owners = new int[draft.size()];
    for (int range = 0; range < owners.length; range++) {
      owners[range] = draft.owner(range);
    }
    replicas = Arrays.copyOf(rule.replicasOfAll(owners), draft.capacity());
    load = new double[nodes.size()];
    trialChange = new double[nodes.size()];
    touched = new int[nodes.size()];
    for (int range = 0; range < owners.length; range++) {
      for (int node : replicas[range]) {
        load[node] += draft.width(range);
      }
    }
  }

  /**
   * Works out what the draft's newest, still empty range does to the ranges before it, and adds
   * that and the price of then sliding its token to {@code cost}.
   *
   * @param keep whether to record the outcome, or only to price it
   * @return the number of ranges that were affected
   */
  int insert(int added, Parabola cost, boolean keep) {
    int newcomer = draft.owner(added);
    int following = draft.next(added);
    int[] own = rule.replicas(newcomer, replicas[following]);
    int[] after = replicas[following];
    int[] current = own;
    int affected = 1;
    for (int range = draft.previous(added); range != added; range = draft.previous(range)) {
      current = rule.replicas(draft.owner(range), current);
      if (Arrays.equals(current, replicas[range])) {
        break;
      }
      affected++;
      if (!contains(replicas[range], newcomer)) {
        change(newcomer, draft.width(range));
        change(firstMissing(replicas[range], current), -draft.width(range));
      }
      if (range == following) {
        after = current;
      }
      if (keep) {
        replicas[range] = current;
      }
    }
    addSlide(newcomer, firstMissing(after, own), cost);
    if (keep) {
      replicas[added] = own;
    }
    settleTrial(cost, keep);
    return affected;
  }

  /** Adds the price of sliding the token that ends a range to {@code cost}. */
  void priceSlide(int range, Parabola cost) {
    addSlide(draft.owner(range), displacedBy(range), cost);
  }

  /** Records a slide, which moves load between just two nodes. */
  void slide(int range, double distance) {
    int displaced = displacedBy(range);
    if (displaced != NOBODY) {
      load[draft.owner(range)] += distance;
      load[displaced] -= distance;
    }
  }

  double load(int node) {
    return load[node];
  }

  /** The replica of the next range whose place this range's owner takes, if any. */
  int displacedBy(int range) {
    return firstMissing(replicas[draft.next(range)], replicas[range]);
  }

  private void addSlide(int owner, int displaced, Parabola cost) {
    if (displaced != NOBODY) {
      cost.addGrowing(weight(owner), load[owner] + trialChange[owner]);
      cost.addShrinking(weight(displaced), load[displaced] + trialChange[displaced]);
    }
  }

  private void change(int node, double amount) {
    if (node != NOBODY && amount != 0) {
      if (trialChange[node] == 0) {
        touched[touchedCount++] = node;
      }
      trialChange[node] += amount;
    }
  }

  private void settleTrial(Parabola cost, boolean keep) {
    while (touchedCount > 0) {
      int node = touched[--touchedCount];
      cost.addStep(weight(node), load[node], trialChange[node]);
      if (keep) {
        load[node] += trialChange[node];
      }
      trialChange[node] = 0;
    }
  }

  private double weight(int node) {
    return importance / draft.vnodes(node);
  }

  private static int firstMissing(int[] nodes, int[] from) {
    for (int node : nodes) {
      if (!contains(from, node)) {
        return node;
      }
    }
    return NOBODY;
  }
}
