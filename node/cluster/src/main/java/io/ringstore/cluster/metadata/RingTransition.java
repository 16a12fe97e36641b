package io.ringstore.cluster.metadata;

import com.google.common.primitives.Ints;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.NodeRole;
import io.ringstore.model.metadata.Shift;
import io.ringstore.model.row.Marks;
import io.ringstore.peer.v1.Arrival;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.CompletePlan;
import io.ringstore.peer.v1.Dismiss;
import io.ringstore.peer.v1.Handover;
import io.ringstore.peer.v1.JoinRequest;
import io.ringstore.peer.v1.RunningPlan;
import io.ringstore.peer.v1.Settle;
import io.ringstore.peer.v1.TimeSteps;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import io.ringstore.v1.MemberState;
import io.ringstore.v1.Reason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The part of a {@link Transition} that changes members and placements. As pure as the rest. */
final class RingTransition {
  private static final int MEMBERS = 10_000;

  private final Metadata before;
  private final ClusterState.Builder state;
  private final Map<String, Keyspace> keyspaces;
  private final long epoch;
  private final TreeMap<Integer, Member> members = new TreeMap<>();

  RingTransition(Metadata before, ClusterState.Builder state, Map<String, Keyspace> keyspaces) {
    this.before = before;
    this.state = state;
    this.keyspaces = keyspaces;
    this.epoch = before.epoch() + 1;
    before.members().forEach(member -> members.put(member.getNumber(), member));
  }

  /** A node becomes a member with no tokens and no vote. A plan follows, or {@link #welcome}. */
  void arrive(JoinRequest request) {
    Member node = request.getMember();
    for (Member member : members.values()) {
      if (member.getId().equals(node.getId())) {
        requireSameRole(member, node, "that cannot change");
        return;
      }
    }
    if (request.getFeatureLevel() < state.getFeatureLevel()) {
      throw new Refusal(
          Reason.CONFLICT,
          "the cluster uses feature level %d, and this node's release knows only %d; install a later one",
          state.getFeatureLevel(),
          request.getFeatureLevel());
    }
    Member replaced = request.getReplace().isEmpty() ? null : replaceable(request);
    for (Member member : members.values()) {
      if (!member.equals(replaced)
          && (member.getName().equals(node.getName())
              || member.getAddress().equals(node.getAddress()))) {
        throw new Refusal(
            Reason.CONFLICT,
            "member %s at %s has this node's name or address, but another data directory; if that one is lost, run: bootstrap-node --replace %s",
            member.getName(),
            member.getAddress(),
            member.getName());
      }
    }
    if (replaced != null && replaced.getCoordinatorOnly()) {
      remove(replaced.getNumber()); // It has nothing to pass on.
    }
    Limits.check("the cluster", members.size() + 1L, MEMBERS, "nodes with this one");
    int number = state.getLastMemberNumber() + 1;
    members.put(
        number,
        node.toBuilder()
            .setNumber(number)
            .clearTokens()
            .clearExtraTokens()
            .clearVoter()
            .clearFenced()
            .build());
    state
        .setLastMemberNumber(number)
        .putArrivals(
            number,
            Arrival.newBuilder()
                .setVnodes(request.getVnodes())
                .setReplaces(replaced == null ? 0 : replaced.getNumber())
                .build());
  }

  private Member replaceable(JoinRequest request) {
    Member dead = before.member(request.getReplace());
    if (!dead.getDc().equals(request.getMember().getDc())) {
      throw new Refusal(
          Reason.CONFLICT,
          "%s is in data centre %s, and its replacement must be too",
          dead.getName(),
          dead.getDc());
    }
    requireSameRole(dead, request.getMember(), "its replacement must have it too");
    if (dead.getTokensCount() == 0 && !dead.getCoordinatorOnly()) {
      throw new Refusal(
          Reason.CONFLICT,
          "%s has no tokens to take over; cancel its plan, or run: ringstore node remove %s",
          dead.getName(),
          dead.getName());
    }
    if (state.getArrivalsMap().values().stream()
        .anyMatch(arrival -> arrival.getReplaces() == dead.getNumber())) {
      throw new Refusal(
          Reason.CONFLICT,
          "%s is being replaced already; see: ringstore plan show",
          dead.getName());
    }
    return dead;
  }

  private static void requireSameRole(Member known, Member node, String rule) {
    if (known.getCoordinatorOnly() != node.getCoordinatorOnly()) {
      throw new Refusal(
          Reason.CONFLICT, "%s has the role %s, and %s", known.getName(), NodeRole.of(known), rule);
    }
  }

  /** Only now may a coordinator vote: one that never started could cost the majority. */
  void welcome(int coordinator) {
    requireCoordinator(coordinator);
    state.removeArrivals(coordinator);
  }

  /** No placement changes, so a running plan is no obstacle. */
  void dismiss(Dismiss command) {
    for (int coordinator : command.getMembersList()) {
      requireCoordinator(coordinator);
      if (command.getDead()) {
        remove(coordinator);
      } else {
        state.removeArrivals(coordinator);
        owe(Map.of(coordinator, Map.of()));
      }
    }
  }

  private void requireCoordinator(int number) {
    Member member = members.get(number);
    if (member == null || !member.getCoordinatorOnly()) {
      throw new Refusal(Reason.CONFLICT, "%s is not a coordinator", before.nameOf(number));
    }
  }

  void start(RunningPlan asked) {
    for (Member member : members.values()) {
      if (member.getCoordinatorOnly() && asked.containsTokens(member.getNumber())) {
        throw new Refusal(
            Reason.INVALID_REQUEST,
            "%s only coordinates, so it takes no tokens and no part in a plan; to take it out, name it apart from nodes that store data",
            member.getName());
      }
    }
    if (state.hasPlan()) {
      throw new Refusal(
          Reason.CONFLICT,
          "another plan is running (%s); wait for it, or run: ringstore plan cancel",
          state.getPlan().getDescription());
    }
    RunningPlan plan =
        asked.toBuilder().setId(epoch).setLastTableId(state.getLastTableId()).build();
    requireEnoughNodes(plan);
    state.setPlan(plan).setPlacementEpoch(epoch);
    // A gainer is never emptied, which could erase writes that it has taken since. It is empty.
    for (int gainer : byMember(before.advance(state.build()), Shift::gainers).keySet()) {
      if (state.containsHandovers(gainer)) {
        throw new Refusal(
            Reason.CONFLICT,
            "%s is still handing over ranges of an earlier plan; see: ringstore plan show",
            before.nameOf(gainer));
      }
    }
  }

  private void requireEnoughNodes(RunningPlan plan) {
    Map<String, Integer> nodes = new TreeMap<>();
    for (Member member : members.values()) {
      boolean holds =
          plan.containsTokens(member.getNumber())
              ? plan.getTokensOrThrow(member.getNumber()).getTokensCount() > 0
              : member.getTokensCount() > 0;
      nodes.merge(member.getDc(), holds ? 1 : 0, Integer::sum);
    }
    for (Keyspace keyspace : keyspaces.values()) {
      new TreeMap<>(plan.getKeyspacesOrDefault(keyspace.getName(), keyspace).getReplicationMap())
          .forEach(
              (dc, factor) -> {
                if (nodes.getOrDefault(dc, 0) < factor) {
                  throw new Refusal(
                      Reason.CONFLICT,
                      "that would leave %d node(s) in %s, where keyspace %s has %d replicas; add a node, or lower its replication first",
                      nodes.getOrDefault(dc, 0),
                      dc,
                      keyspace.getName(),
                      factor);
                }
              });
    }
    if (nodes.values().stream().allMatch(count -> count == 0)) {
      throw new Refusal(Reason.CONFLICT, "that would leave no node");
    }
  }

  void complete(CompletePlan command) {
    RunningPlan plan = running(command.getId());
    Set<Integer> caughtUp = new HashSet<>(command.getCaughtUpList());
    for (Keyspace keyspace : keyspaces.values()) {
      Shift shift = before.shift(keyspace);
      for (int range : shift.changedRanges()) {
        if (!shift.gainers(range).allMatch(caughtUp::contains)
            || !(plan.getAcceptDataLoss()
                || Fences.meetEveryQuorum(
                    shift.after().replicas(range), caughtUp::contains, before))) {
          throw new Refusal(Reason.CONFLICT, "too few of the new replicas have caught up");
        }
      }
    }
    owe(byMember(before, Shift::losers));
    before.membersAfterPlan().forEach(member -> members.put(member.getNumber(), member));
    keyspaces.replaceAll(plan::getKeyspacesOrDefault);
    plan.getTokensMap()
        .forEach(
            (member, tokens) -> {
              state.removeArrivals(member);
              // Even one that held no data goes through a handover, which ends with its removal.
              if (tokens.getTokensCount() == 0) {
                owe(Map.of(member, Map.of()));
              }
            });
    plan.getDeadList().forEach(this::remove);
    state.clearPlan().setPlacementEpoch(epoch);
  }

  /** The old placement has met every level all along, so going back to it loses nothing. */
  void cancel(long id) {
    RunningPlan plan = running(id);
    owe(byMember(before, Shift::gainers));
    plan.getTokensMap().keySet().stream()
        .filter(member -> state.containsArrivals(member) && !plan.getDeadList().contains(member))
        .forEach(this::remove);
    state.clearPlan().setPlacementEpoch(epoch).setCancelledPlan(id);
  }

  void acceptDataLoss(long id) {
    state.setPlan(running(id).toBuilder().setAcceptDataLoss(true));
  }

  void settle(Settle command) {
    command
        .getHandoversMap()
        .forEach(
            (member, done) -> {
              if (state.containsHandovers(member)
                  && state.getHandoversOrThrow(member).getEpoch() == done) {
                state.removeHandovers(member);
                if (before.member(member).getTokensCount() == 0
                    && !state.getPlan().containsTokens(member)) {
                  remove(member);
                }
              }
            });
  }

  void relocate(Member moved) {
    members.computeIfPresent(
        moved.getNumber(),
        (number, member) -> member.toBuilder().setAddress(moved.getAddress()).build());
  }

  /** The members, with the states and votes that follow from all the rest. */
  List<Member> members() {
    return Voters.assign(
        members.values().stream()
            .map(member -> member.toBuilder().setState(stateOf(member)).build())
            .toList());
  }

  private MemberState stateOf(Member member) {
    if (member.getCoordinatorOnly() && !state.containsArrivals(member.getNumber())) {
      return state.containsHandovers(member.getNumber()) ? MemberState.LEAVING : MemberState.NORMAL;
    }
    RunningPlan.Tokens planned = state.getPlan().getTokensMap().get(member.getNumber());
    if (planned != null && planned.getTokensCount() == 0) {
      return MemberState.LEAVING;
    }
    if (member.getTokensCount() == 0) {
      return state.containsArrivals(member.getNumber()) ? MemberState.JOINING : MemberState.LEAVING;
    }
    return planned == null ? MemberState.NORMAL : MemberState.MOVING;
  }

  private RunningPlan running(long id) {
    if (!state.hasPlan() || state.getPlan().getId() != id) {
      throw new Refusal(Reason.CONFLICT, "the plan is not running any more");
    }
    return state.getPlan();
  }

  private void remove(int member) {
    members.remove(member);
    state.removeArrivals(member).removeHandovers(member);
  }

  /** Adds ranges, by member and keyspace, to what members must hand over. */
  private void owe(Map<Integer, Map<String, List<Integer>>> lost) {
    lost.forEach(
        (member, byKeyspace) -> {
          Handover.Builder handover =
              state.getHandoversOrDefault(member, Handover.getDefaultInstance()).toBuilder()
                  .setEpoch(epoch);
          byKeyspace.forEach(
              (keyspace, ranges) -> {
                Marks earlier =
                    Marks.of(handover.getRangesOrDefault(keyspace, TimeSteps.getDefaultInstance()));
                handover.putRanges(
                    keyspace,
                    earlier
                        .max(before.ranges().marks(Ints.toArray(ranges), Long.MAX_VALUE))
                        .toMessage());
              });
          state.putHandovers(member, handover.build());
        });
  }

  /** The changing ranges, by keyspace, of each member that {@code who} names for them. */
  private static Map<Integer, Map<String, List<Integer>>> byMember(
      Metadata metadata, BiFunction<Shift, Integer, IntStream> who) {
    Map<Integer, Map<String, List<Integer>>> ranges = new TreeMap<>();
    for (Keyspace keyspace : metadata.cluster().getKeyspacesList()) {
      Shift shift = metadata.shift(keyspace);
      for (int range : shift.changedRanges()) {
        who.apply(shift, range)
            .forEach(
                member ->
                    ranges
                        .computeIfAbsent(member, unused -> new TreeMap<>())
                        .computeIfAbsent(keyspace.getName(), unused -> new ArrayList<>())
                        .add(range));
      }
    }
    return ranges;
  }
}
