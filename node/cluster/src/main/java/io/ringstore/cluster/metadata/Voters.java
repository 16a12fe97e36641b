package io.ringstore.cluster.metadata;

import io.ringstore.v1.Member;
import io.ringstore.v1.MemberState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Chooses the members that vote on the metadata. */
final class Voters {
  private static final int MOST = 5;
  private static final int SITES = 3;

  private Voters() {}

  /**
   * The same members with their votes set. Each next voter comes from the data centre, and then the
   * rack, that has the fewest; among equals, one that stores data, and then one that votes already.
   */
  static List<Member> assign(List<Member> members) {
    List<Member> voters = new ArrayList<>();
    List<Member> others = new ArrayList<>(members.stream().filter(Voters::mayVote).toList());
    long holders = others.stream().filter(member -> !member.getCoordinatorOnly()).count();
    // Coordinators come and go, so those that store data keep a majority by themselves.
    long mostCoordinators = holders == 0 ? MOST : Math.min(MOST / 2, holders - 1);
    Comparator<Member> leastRepresented =
        Comparator.comparingLong((Member member) -> inDcOf(member, voters))
            .thenComparingLong(
                member ->
                    voters.stream()
                        .filter(
                            voter ->
                                voter.getDc().equals(member.getDc())
                                    && voter.getRack().equals(member.getRack()))
                        .count())
            .thenComparing(Member::getCoordinatorOnly)
            .thenComparing(member -> !member.getVoter());
    while (voters.size() < MOST && !others.isEmpty()) {
      Member next = Collections.min(others, leastRepresented);
      others.remove(next);
      if (!next.getCoordinatorOnly() || coordinatorsAmong(voters) < mostCoordinators) {
        voters.add(next);
      }
    }
    List<Member> chosen = outvotesWitness(voters) ? voters.subList(0, SITES) : voters;
    return members.stream()
        .map(member -> member.toBuilder().setVoter(chosen.contains(member)).build())
        .toList();
  }

  private static boolean mayVote(Member member) {
    return !member.getFenced()
        && (member.getCoordinatorOnly()
            ? member.getState() == MemberState.NORMAL
            : member.getTokensCount() > 0);
  }

  /**
   * Whether there are three sites, one of them a witness, and yet the loss of one would take the
   * majority. That happens beside a data centre of one node. One voter in each site does better.
   */
  private static boolean outvotesWitness(List<Member> voters) {
    return voters.stream().map(Member::getDc).distinct().count() == SITES
        && coordinatorsAmong(voters.subList(0, SITES)) == 1
        && voters.stream().anyMatch(voter -> 2 * inDcOf(voter, voters) >= voters.size());
  }

  private static long inDcOf(Member member, List<Member> voters) {
    return voters.stream().filter(voter -> voter.getDc().equals(member.getDc())).count();
  }

  private static long coordinatorsAmong(List<Member> voters) {
    return voters.stream().filter(Member::getCoordinatorOnly).count();
  }

  static List<Integer> numbers(List<Member> members) {
    return members.stream().filter(Member::getVoter).map(Member::getNumber).toList();
  }
}
