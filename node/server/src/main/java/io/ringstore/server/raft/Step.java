package io.ringstore.server.raft;

import com.google.common.collect.Sets;
import java.util.Optional;
import java.util.Set;

/** One move of the leader from the voters that it has towards those that are wanted. */
record Step(Kind kind, int member) {
  enum Kind {
    ADD,
    REMOVE,
    HAND_OVER
  }

  /**
   * The move to make now, if there is one. No move leaves the group without a reachable majority,
   * and an unwanted voter that works stays until another has taken its place.
   *
   * @param reachable the members whose servers answer, the leader among them
   */
  static Optional<Step> next(
      int leader, Set<Integer> voters, Set<Integer> wanted, Set<Integer> reachable) {
    int working = Sets.intersection(voters, reachable).size();
    if (!isMajority(working, voters.size())) {
      return Optional.empty();
    }
    Set<Integer> unwanted = Sets.difference(Sets.difference(voters, wanted), Set.of(leader));
    Set<Integer> ready = Sets.intersection(wanted, reachable);
    boolean canSpareOne =
        voters.size() > wanted.size() && isMajority(working - 1, voters.size() - 1);
    return first(Kind.REMOVE, Sets.difference(unwanted, reachable))
        .or(() -> first(Kind.ADD, Sets.difference(ready, voters)))
        .or(() -> canSpareOne ? first(Kind.REMOVE, unwanted) : Optional.empty())
        .or(() -> wanted.contains(leader) ? Optional.empty() : first(Kind.HAND_OVER, ready));
  }

  private static boolean isMajority(int count, int of) {
    return count > of / 2;
  }

  private static Optional<Step> first(Kind kind, Set<Integer> members) {
    return members.stream().min(Integer::compare).map(member -> new Step(kind, member));
  }
}
