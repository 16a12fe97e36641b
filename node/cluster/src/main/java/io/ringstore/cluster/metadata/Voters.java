package io.ringstore.cluster.metadata;

import io.ringstore.v1.Member;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Chooses the members that vote on the metadata. */
final class Voters {
  private static final int MOST = 5;

  private Voters() {}

  /**
   * The same members with their votes set. Each next voter comes from the data centre, and then the
   * rack, that has the fewest; among equals, one that votes already.
   */
  static List<Member> assign(List<Member> members) {
    List<Member> voters = new ArrayList<>();
    List<Member> others =
        new ArrayList<>(
            members.stream()
                .filter(member -> member.getTokensCount() > 0 && !member.getFenced())
                .toList());
    Comparator<Member> leastRepresented =
        Comparator.comparingLong(
                (Member member) ->
                    voters.stream().filter(voter -> voter.getDc().equals(member.getDc())).count())
            .thenComparingLong(
                member ->
                    voters.stream()
                        .filter(
                            voter ->
                                voter.getDc().equals(member.getDc())
                                    && voter.getRack().equals(member.getRack()))
                        .count())
            .thenComparing(member -> !member.getVoter());
    while (voters.size() < MOST && !others.isEmpty()) {
      Member next = Collections.min(others, leastRepresented);
      others.remove(next);
      voters.add(next);
    }
    return members.stream()
        .map(member -> member.toBuilder().setVoter(voters.contains(member)).build())
        .toList();
  }

  static List<Integer> numbers(List<Member> members) {
    return members.stream().filter(Member::getVoter).map(Member::getNumber).toList();
  }
}
