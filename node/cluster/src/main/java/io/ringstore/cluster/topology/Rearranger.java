package io.ringstore.cluster.topology;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.primitives.Longs;
import io.ringstore.cluster.load.Load;
import io.ringstore.cluster.metadata.Founding;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Layout;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.ring.Arrangement;
import io.ringstore.ring.LoadSplitter;
import io.ringstore.ring.LoadSplitter.Goal;
import io.ringstore.ring.LoadSplitter.Point;
import io.ringstore.ring.RedisSlots;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Rebalance;
import io.ringstore.v1.SlotMove;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Works out the extra tokens that move some slots, or that even out a measured load. */
final class Rearranger {
  /** Samples differ by a few percent, and heat that is spread thinly is a matter of ownership. */
  private static final Goal FOR_HEAT = new Goal(1.05, 0.005);

  private static final Goal FOR_SIZE = new Goal(1.02, 0.0001);

  private final Metadata metadata;

  /** The members that have tokens, as they are to be, by number. */
  private final Map<Integer, Member> holders = new TreeMap<>();

  Rearranger(Metadata metadata) {
    this.metadata = metadata;
    metadata.layout().holders().forEach(member -> holders.put(member.getNumber(), member));
  }

  Collection<Member> holders() {
    return holders.values();
  }

  /** Gives the plan's description. May throw {@link Refusal}. */
  String moveSlots(SlotMove move) {
    Member gainer = metadata.member(move.getTo());
    if (gainer.getTokensCount() == 0) {
      throw new Refusal(
          Reason.CONFLICT, "%s has no tokens, so it can hold no slots", gainer.getName());
    }
    RangeSet<Integer> slots = TreeRangeSet.create();
    for (SlotMove.Slots some : move.getSlotsList()) {
      if (some.getFirst() < 0
          || some.getFirst() > some.getLast()
          || some.getLast() >= RedisSlots.COUNT) {
        throw new Refusal(
            Reason.INVALID_REQUEST,
            "%d-%d are no slots: they go up from 0 to %d",
            some.getFirst(),
            some.getLast(),
            RedisSlots.COUNT - 1);
      }
      slots.add(Range.closedOpen(some.getFirst(), some.getLast() + 1));
    }
    if (slots.isEmpty()) {
      throw new Refusal(Reason.INVALID_REQUEST, "the request names no slot");
    }
    int node = holdersIn(gainer.getDc()).indexOf(gainer);
    Arrangement arrangement = arrangementOf(gainer.getDc());
    int count = 0;
    for (Range<Integer> some : slots.asRanges()) {
      int before = Math.floorMod(some.lowerEndpoint() - 1, RedisSlots.COUNT);
      arrangement.lead(RedisSlots.token(before), RedisSlots.token(some.upperEndpoint() - 1), node);
      count += some.upperEndpoint() - some.lowerEndpoint();
    }
    adopt(gainer.getDc(), arrangement);
    Range<Integer> span = slots.span();
    String which =
        count == 1
            ? "slot " + span.lowerEndpoint()
            : (slots.asRanges().size() == 1 ? "slots " : count + " of the slots ")
                + span.lowerEndpoint()
                + "-"
                + (span.upperEndpoint() - 1);
    return "move " + which + " to " + gainer.getName();
  }

  /** Gives the plan's description. */
  String relieve(Rebalance.Measure by, List<Load> loads) {
    double before = 1;
    double after = 1;
    for (String dc : metadata.layout().nodesByDc().keySet()) {
      List<Point> points = new ArrayList<>();
      for (Load load : loads) {
        Keyspace keyspace = metadata.findKeyspace(load.keyspace());
        int rf = keyspace == null ? 0 : keyspace.getReplicationOrDefault(dc, 0);
        if (rf > 0) {
          points.add(new Point(load.token(), load.perReplica(rf), rf));
        }
      }
      Arrangement arrangement = arrangementOf(dc);
      LoadSplitter splitter = new LoadSplitter(arrangement, points);
      before = Math.max(before, splitter.peak());
      splitter.relieve(by == Rebalance.Measure.HEAT ? FOR_HEAT : FOR_SIZE);
      after = Math.max(after, splitter.peak());
      adopt(dc, arrangement);
    }
    return String.format(
        Locale.ROOT,
        "rebalance by %s, from %.2f times the mean on the heaviest node to about %.2f",
        by.name().toLowerCase(Locale.ROOT),
        before,
        after);
  }

  private Arrangement arrangementOf(String dc) {
    List<Member> local = holdersIn(dc);
    int rf =
        metadata.cluster().getKeyspacesList().stream()
            .mapToInt(keyspace -> keyspace.getReplicationOrDefault(dc, 0))
            .filter(factor -> factor > 0)
            .max()
            .orElse(Founding.USUAL_REPLICATION);
    return new Arrangement(
        local.stream().map(Layout::withoutExtraTokens).toList(),
        local.stream().map(Layout::ringNode).toList(),
        rf);
  }

  private void adopt(String dc, Arrangement arrangement) {
    Set<Long> elsewhere = new HashSet<>();
    holders.values().stream()
        .filter(member -> !member.getDc().equals(dc))
        .forEach(member -> elsewhere.addAll(member.getTokensList()));
    long[][] extra = arrangement.extraTokens(elsewhere::contains);
    List<Member> local = holdersIn(dc);
    for (int i = 0; i < extra.length; i++) {
      Member member = local.get(i);
      long[] all = Longs.concat(Layout.withoutExtraTokens(member).tokens(), extra[i]);
      Arrays.sort(all);
      holders.put(
          member.getNumber(),
          member.toBuilder()
              .clearTokens()
              .addAllTokens(Longs.asList(all))
              .clearExtraTokens()
              .addAllExtraTokens(Longs.asList(extra[i]))
              .build());
    }
    if (holders.values().stream().mapToLong(Member::getExtraTokensCount).sum()
        > Limits.EXTRA_TOKENS) {
      throw new Refusal(
          Reason.CONFLICT,
          "that would take more than %d extra tokens; to start afresh, run: ringstore rebalance --by ownership",
          Limits.EXTRA_TOKENS);
    }
  }

  private List<Member> holdersIn(String dc) {
    return holders.values().stream().filter(member -> member.getDc().equals(dc)).toList();
  }
}
