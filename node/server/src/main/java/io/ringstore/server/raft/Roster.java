package io.ringstore.server.raft;

import io.ringstore.peer.v1.RaftProbeResponse;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What this member has heard about who votes, from its node and from other voters. Any of it may be
 * out of date, so it says where to ask and never who is in the configuration. Thread-safe.
 */
final class Roster {
  /** How many further members a wide search asks at a time. A cluster may have a thousand. */
  private static final int MEMBERS_PER_SEARCH = 8;

  private List<Integer> wanted = List.of();
  private List<Integer> members = List.of();
  private List<Integer> voters = List.of();
  private long configurationIndex = -1;
  private int nextMember;

  /** The founders stand in for whatever has not been heard yet. */
  synchronized void found(List<Integer> founders) {
    voters = founders;
    if (wanted.isEmpty()) {
      wanted = founders;
    }
  }

  synchronized void follow(List<Integer> wantedVoters, List<Integer> allMembers) {
    wanted = List.copyOf(wantedVoters);
    members = List.copyOf(allMembers);
  }

  synchronized void learn(RaftProbeResponse answer) {
    boolean newer = answer.getLeading() || answer.getConfigurationIndex() > configurationIndex;
    if (newer && answer.getVotersCount() > 0) {
      voters = answer.getVotersList();
      configurationIndex = answer.getConfigurationIndex();
    }
  }

  synchronized List<Integer> wanted() {
    return wanted;
  }

  /** The latest configuration that a voter has told of. */
  synchronized List<Integer> voters() {
    return voters;
  }

  synchronized Set<Integer> likelyLeaders() {
    Set<Integer> likely = new LinkedHashSet<>(voters);
    likely.addAll(wanted);
    return likely;
  }

  /** The likely leaders and a few other members, different ones each time. */
  synchronized Set<Integer> possibleLeaders() {
    Set<Integer> possible = likelyLeaders();
    for (int i = 0; i < Math.min(MEMBERS_PER_SEARCH, members.size()); i++) {
      nextMember = (nextMember + 1) % members.size();
      possible.add(members.get(nextMember));
    }
    return possible;
  }
}
