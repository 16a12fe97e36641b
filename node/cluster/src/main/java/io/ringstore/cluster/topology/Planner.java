package io.ringstore.cluster.topology;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.cluster.load.Load;
import io.ringstore.cluster.metadata.Definitions;
import io.ringstore.cluster.metadata.Founding;
import io.ringstore.cluster.metadata.MetadataLog;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Layout;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.NodeRole;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Arrival;
import io.ringstore.peer.v1.RunningPlan;
import io.ringstore.ring.Newcomer;
import io.ringstore.ring.RingNode;
import io.ringstore.ring.TokenAllocator;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeNames;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Rebalance;
import io.ringstore.v1.ReplicationChange;
import io.ringstore.v1.StartPlanRequest;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Works out the placement that a change leads to. It decides nothing about safety: transitions do.
 */
final class Planner {
  /** Keeps planning, behind which other changes wait, to seconds; more nodes wait for the next. */
  private static final int TOKENS_AT_ONCE = 8_192;

  /** A plan is one command, whose ids and epochs take the rest. */
  private static final int PLAN_BYTES = MetadataLog.COMMAND_BYTES - 100;

  private final Metadata metadata;
  private final IntPredicate alive;
  private final RunningPlan.Builder plan = RunningPlan.newBuilder();

  Planner(Metadata metadata, IntPredicate alive) {
    this.metadata = metadata;
    this.alive = alive;
  }

  /** {@code loads} is what a rebalance by size or heat has measured. May throw {@link Refusal}. */
  RunningPlan.Builder plan(StartPlanRequest request, List<Load> loads) {
    switch (request.getChangeCase()) {
      case DECOMMISSION -> leave(request.getDecommission(), true);
      case REMOVE -> leave(request.getRemove(), false);
      case REPLICATION -> replicate(request.getReplication());
      case REBALANCE -> {
        Rebalance.Measure by = request.getRebalance().getBy();
        if (by == Rebalance.Measure.SIZE || by == Rebalance.Measure.HEAT) {
          rearrange(ring -> ring.relieve(by, loads));
        } else {
          evenOutOwnership();
        }
      }
      case MOVE_SLOTS -> rearrange(ring -> ring.moveSlots(request.getMoveSlots()));
      case JOIN -> join(arrivals(metadata, NodeRole.STORAGE).toList());
      case CHANGE_NOT_SET ->
          throw new Refusal(Reason.INVALID_REQUEST, "the request names no change");
    }
    Limits.check("the plan", plan.build().getSerializedSize(), PLAN_BYTES, "bytes of tokens");
    return plan.setAcceptDataLoss(request.getAcceptDataLoss());
  }

  /** The numbers of the members of one role that are yet to join, ascending. */
  static Stream<Integer> arrivals(Metadata metadata, NodeRole role) {
    return metadata.state().getArrivalsMap().keySet().stream()
        .filter(member -> NodeRole.of(metadata.member(member)) == role)
        .sorted();
  }

  /** Gives tokens to members that have arrived. */
  @CanIgnoreReturnValue
  RunningPlan.Builder join(List<Integer> arrived) {
    if (arrived.isEmpty()) {
      throw new Refusal(Reason.CONFLICT, "no node is waiting to join");
    }
    List<Member> ring = new ArrayList<>(metadata.layout().holders());
    Map<String, List<Member>> newcomers = new TreeMap<>();
    List<String> steps = new ArrayList<>();
    long tokens = 0;
    for (int i = 0; i < arrived.size() && tokens < TOKENS_AT_ONCE; i++) {
      Member member = metadata.member(arrived.get(i));
      Member dead = metadata.findMember(arrival(member).getReplaces());
      tokens += arrival(member).getVnodes();
      if (dead == null || dead.getTokensCount() == 0) {
        newcomers.computeIfAbsent(member.getDc(), dc -> new ArrayList<>()).add(member);
        steps.add("join " + member.getName());
      } else {
        give(member, dead.getTokensList(), dead.getExtraTokensList());
        give(dead, List.of());
        plan.addDead(dead.getNumber());
        ring.set(
            ring.indexOf(dead),
            member.toBuilder()
                .addAllTokens(dead.getTokensList())
                .addAllExtraTokens(dead.getExtraTokensList())
                .build());
        steps.add("replace " + dead.getName() + " with " + member.getName());
      }
    }
    List<RingNode> nodes = new ArrayList<>(Lists.transform(ring, Layout::withoutExtraTokens));
    // In a data centre of their own, extra tokens are taken, but weigh on nobody.
    long[] extra =
        ring.stream()
            .flatMap(member -> member.getExtraTokensList().stream())
            .mapToLong(token -> token)
            .toArray();
    nodes.add(new RingNode("", "", "", extra));
    newcomers.forEach(
        (dc, members) -> {
          List<Newcomer> asked =
              members.stream()
                  .map(
                      member ->
                          new Newcomer(
                              Layout.ringNode(member).name(),
                              dc,
                              member.getRack(),
                              arrival(member).getVnodes()))
                  .toList();
          List<RingNode> placed =
              TokenAllocator.allocate(List.copyOf(nodes), asked, usualFactor(dc));
          IntStream.range(0, placed.size())
              .forEach(i -> give(members.get(i), Longs.asList(placed.get(i).tokens())));
          nodes.addAll(placed);
        });
    return plan.setDescription(String.join(", ", steps));
  }

  private void leave(NodeNames names, boolean gracefully) {
    if (names.getNamesCount() == 0) {
      throw new Refusal(Reason.INVALID_REQUEST, "the request names no node");
    }
    for (String name : new LinkedHashSet<>(names.getNamesList())) {
      Member member = metadata.member(name);
      if (alive.test(member.getNumber()) != gracefully) {
        throw new Refusal(
            Reason.CONFLICT,
            "%s is %s; use: ringstore node %s %s",
            name,
            gracefully ? "down" : "up",
            gracefully ? "remove" : "decommission",
            name);
      }
      give(member, List.of());
      if (!gracefully) {
        plan.addDead(member.getNumber());
      }
    }
    plan.setDescription(
        (gracefully ? "decommission " : "remove ") + String.join(", ", names.getNamesList()));
  }

  private void replicate(ReplicationChange change) {
    Keyspace now = metadata.keyspace(change.getKeyspace().getName());
    Keyspace next =
        Definitions.keyspace(
            change.getKeyspace(),
            change.getReplicationFactor(),
            now.getReplicationMap().keySet(),
            metadata.layout().nodesByDc());
    if (!next.getReplicationMap().equals(now.getReplicationMap())) {
      plan.putKeyspaces(
          now.getName(),
          now.toBuilder().clearReplication().putAllReplication(next.getReplicationMap()).build());
    }
    plan.setDescription(
        "replicate "
            + now.getName()
            + " as "
            + Joiner.on(',')
                .withKeyValueSeparator('=')
                .join(new TreeMap<>(next.getReplicationMap())));
  }

  private void evenOutOwnership() {
    List<Member> holders = metadata.layout().holders();
    List<RingNode> nodes = new ArrayList<>(Lists.transform(holders, Layout::withoutExtraTokens));
    for (String dc : metadata.layout().nodesByDc().keySet()) {
      List<RingNode> even = TokenAllocator.rebalance(List.copyOf(nodes), usualFactor(dc));
      for (int i = 0; i < nodes.size(); i++) {
        if (nodes.get(i).dc().equals(dc) && !Layout.ringNode(holders.get(i)).equals(even.get(i))) {
          nodes.set(i, even.get(i));
          give(holders.get(i), Longs.asList(even.get(i).tokens()));
        }
      }
    }
    plan.setDescription("rebalance by ownership");
  }

  /** {@code change} gives its description. */
  private void rearrange(Function<Rearranger, String> change) {
    Rearranger ring = new Rearranger(metadata);
    plan.setDescription(change.apply(ring));
    for (Member member : ring.holders()) {
      if (!member.equals(metadata.member(member.getNumber()))) {
        give(member, member.getTokensList(), member.getExtraTokensList());
      }
    }
  }

  private void give(Member member, List<Long> tokens) {
    give(member, tokens, List.of());
  }

  private void give(Member member, List<Long> tokens, List<Long> extra) {
    plan.putTokens(
        member.getNumber(),
        RunningPlan.Tokens.newBuilder()
            .addAllTokens(tokens.stream().sorted().toList())
            .addAllExtra(extra)
            .build());
  }

  private Arrival arrival(Member member) {
    return metadata.state().getArrivalsOrThrow(member.getNumber());
  }

  /** The factor that most tables have in a data centre, which is the one to balance for. */
  private int usualFactor(String dc) {
    Map<Integer, Integer> tables = new TreeMap<>();
    for (TableSchema table : metadata.tables()) {
      Integer factor =
          metadata.keyspace(TableSchema.keyspaceOf(table.name())).getReplicationMap().get(dc);
      if (factor != null) {
        tables.merge(factor, 1, Integer::sum);
      }
    }
    return tables.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(Founding.USUAL_REPLICATION);
  }
}
