package io.ringstore.model.metadata;

import com.google.common.primitives.Longs;
import io.ringstore.ring.RingNode;
import io.ringstore.ring.TokenRing;
import io.ringstore.v1.Member;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The members that have tokens, as a ring. Immutable. */
public final class Layout {
  private final List<Member> holders;
  private final TokenRing ring;

  Layout(List<Member> members) {
    holders = members.stream().filter(member -> member.getTokensCount() > 0).toList();
    ring = TokenRing.of(holders.stream().map(Layout::ringNode).toList());
  }

  public static RingNode ringNode(Member member) {
    return new RingNode(
        Integer.toString(member.getNumber()),
        member.getDc(),
        member.getRack(),
        Longs.toArray(member.getTokensList()));
  }

  /** The number of a member's own tokens. */
  public static int weight(Member member) {
    return member.getTokensCount() - member.getExtraTokensCount();
  }

  /** A member with its own tokens only. */
  public static RingNode withoutExtraTokens(Member member) {
    Set<Long> extra = new HashSet<>(member.getExtraTokensList());
    return ringNode(
        member.toBuilder()
            .clearTokens()
            .addAllTokens(
                member.getTokensList().stream().filter(token -> !extra.contains(token)).toList())
            .build());
  }

  /** In the order of the ring's nodes. */
  public List<Member> holders() {
    return holders;
  }

  public TokenRing ring() {
    return ring;
  }

  /** How many members have tokens in each data centre. */
  public Map<String, Integer> nodesByDc() {
    Map<String, Integer> nodes = new TreeMap<>();
    holders.forEach(member -> nodes.merge(member.getDc(), 1, Integer::sum));
    return nodes;
  }

  /** Each holder's share of the ring, by member number. */
  public Map<Integer, Double> ownership() {
    return byNumber(ring.ownership());
  }

  Map<Integer, Double> byNumber(double[] byHolder) {
    Map<Integer, Double> shares = new HashMap<>();
    for (int i = 0; i < byHolder.length; i++) {
      shares.put(holders.get(i).getNumber(), byHolder[i]);
    }
    return shares;
  }

  LongStream tokens() {
    return IntStream.range(0, ring.size()).mapToLong(ring::token);
  }
}
