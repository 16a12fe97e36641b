package io.ringstore.cluster.metadata;

import io.ringstore.model.metadata.Metadata;
import io.ringstore.routing.quorum.Quorum;
import io.ringstore.v1.Consistency;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** Tells whether some replicas of a range are enough for a plan to rely on. */
public final class Fences {
  private Fences() {}

  /**
   * Whether they include a member of every quorum, overall and in each data centre. Among the old
   * replicas, such a set holds every acknowledged write, and stops any more at the old epoch. Among
   * the new, it is sure to be asked by every later read.
   */
  public static boolean meetEveryQuorum(int[] replicas, IntPredicate some, Metadata metadata) {
    return Stream.of(Consistency.QUORUM, Consistency.EACH_QUORUM)
        .allMatch(level -> Quorum.of(level, replicas, metadata, replicas[0]).isBlockedBy(some));
  }
}
