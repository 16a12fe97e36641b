package io.ringstore.cli.placement;

import io.ringstore.cli.placement.KeySample.HashedKey;
import java.util.Collections;
import java.util.List;

/**
 * What a change does to the keys under one scheme.
 *
 * @param before the keys on each node that is there before the change
 * @param moved the share of keys whose node changes
 * @param movedNeedlessly the share of keys that move from one node that stays to another
 */
record Outcome(
    Scheme scheme,
    List<Integer> before,
    List<Integer> after,
    double moved,
    double movedNeedlessly) {

  static Outcome measure(Scheme scheme, Change change, KeySample keys) {
    int[] before = new int[change.involved()];
    int[] after = new int[change.involved()];
    int moved = 0;
    int needless = 0;
    for (int position = 0; position < keys.size(); position++) {
      HashedKey key = keys.get(position);
      int from = scheme.before().applyAsInt(key);
      int to = scheme.after().applyAsInt(key);
      before[from]++;
      after[to]++;
      if (from != to) {
        moved++;
        needless += change.stays(from) && change.stays(to) ? 1 : 0;
      }
    }
    return new Outcome(
        scheme,
        change.before().stream().map(node -> before[node]).toList(),
        change.after().stream().map(node -> after[node]).toList(),
        (double) moved / keys.size(),
        (double) needless / keys.size());
  }

  /** The keys of the fullest node over the mean: 1 is perfect. */
  double fullestBefore() {
    return fullest(before);
  }

  double fullestAfter() {
    return fullest(after);
  }

  private static double fullest(List<Integer> counts) {
    return Collections.max(counts) / counts.stream().mapToInt(n -> n).average().orElseThrow();
  }
}
