package io.ringstore.ring;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * Chooses tokens so that the nodes of a data centre hold replicas in proportion to their vnodes, as
 * far as racks allow. Existing tokens move only in {@link #rebalance}.
 *
 * <p>It first decides between which neighbours each new token goes, and then slides the new tokens
 * between those neighbours. Both steps lower one cost (see {@link Ledger}), which counts the given
 * replication factor most and other common ones a little, since keyspaces come after tokens.
 *
 * <p>The same arguments give the same tokens on every JVM, so replicas of a state machine can each
 * run it: it uses only {@link Random}, whose sequence is specified, and basic arithmetic. For the
 * same reason, a change to its results is a change of protocol.
 */
public final class TokenAllocator {
  /** The tokens of the existing nodes in every data centre, sorted. */
  private final long[] taken;

  private final Set<Long> given = new HashSet<>();

  private TokenAllocator(long[] taken) {
    this.taken = taken;
  }

  /**
   * Returns the newcomers, in the order given, with their tokens. No token is {@code
   * Long.MIN_VALUE}, or equal to another in any data centre.
   *
   * @param rf the replication factor, within each data centre, to balance best
   */
  public static List<RingNode> allocate(List<RingNode> existing, List<Newcomer> newcomers, int rf) {
    checkFactor(rf);
    TokenAllocator allocator = new TokenAllocator(TokenRing.sortedTokens(existing));
    RingNode[] allocated = new RingNode[newcomers.size()];
    for (int first = 0; first < allocated.length; first++) {
      if (allocated[first] != null) {
        continue;
      }
      String dc = newcomers.get(first).dc();
      List<Integer> indexes = new ArrayList<>();
      List<Newcomer> local = new ArrayList<>();
      for (int index = first; index < allocated.length; index++) {
        if (newcomers.get(index).dc().equals(dc)) {
          indexes.add(index);
          local.add(newcomers.get(index));
        }
      }
      List<RingNode> nodes = allocator.allocateInOneDc(holdersIn(dc, existing), local, rf);
      for (int i = 0; i < nodes.size(); i++) {
        allocated[indexes.get(i)] = nodes.get(i);
      }
    }
    return List.of(allocated);
  }

  /**
   * Shifts a few tokens so that no node holds more than 1.005 times its due share of replicas, or
   * as little more as racks and the order of the tokens allow. Little more data moves than the
   * excess. A data centre that is within that bound is left as it is.
   *
   * @param rf the replication factor within each data centre
   * @return the same nodes in the same order, each with as many tokens as before
   */
  public static List<RingNode> rebalance(List<RingNode> nodes, int rf) {
    checkFactor(rf);
    TokenAllocator allocator = new TokenAllocator(TokenRing.sortedTokens(nodes));
    Map<Long, Long> moves = new HashMap<>();
    for (String dc : nodes.stream().map(RingNode::dc).distinct().toList()) {
      List<RingNode> holders = holdersIn(dc, nodes);
      if (holders.size() > rf) {
        TokenRing ring = TokenRing.of(holders);
        long[] levelled = new Leveller(ring, rf).levelledTokens();
        for (int range = 0; range < levelled.length; range++) {
          if (levelled[range] != ring.token(range)) {
            moves.put(ring.token(range), allocator.claim(levelled[range]));
          }
        }
      }
    }
    List<RingNode> rebalanced = new ArrayList<>();
    for (RingNode node : nodes) {
      long[] tokens =
          Arrays.stream(node.tokens()).map(old -> moves.getOrDefault(old, old)).toArray();
      rebalanced.add(new RingNode(node.name(), node.dc(), node.rack(), tokens));
    }
    return List.copyOf(rebalanced);
  }

  private static void checkFactor(int rf) {
    if (rf < 1) {
      throw new IllegalArgumentException("the replication factor must be at least 1, not " + rf);
    }
  }

  private List<RingNode> allocateInOneDc(List<RingNode> holders, List<Newcomer> newcomers, int rf) {
    String dc = newcomers.get(0).dc();
    Random random = new Random(Murmur3.token(dc.getBytes(StandardCharsets.UTF_8)) + taken.length);
    int[] turns = Turns.of(newcomers, holders.size(), random);
    List<RingNode> nodes = new ArrayList<>(holders);
    for (Newcomer newcomer : newcomers) {
      // Placeholder tokens, so that the newcomer's rack counts from the start.
      nodes.add(newcomer.withTokens(new long[newcomer.vnodes()]));
    }
    Draft draft =
        holders.isEmpty()
            ? Draft.founding(nodes.size(), turns, random)
            : Draft.extending(TokenRing.of(holders), nodes.size(), turns.length);
    Balancer balancer = new Balancer(draft, nodes, rf);
    if (!holders.isEmpty()) {
      for (int node : turns) {
        balancer.addToken(node, random);
      }
    }
    balancer.slideNewTokens();

    long[][] tokens = draft.tokensByNode();
    List<RingNode> allocated = new ArrayList<>();
    for (Newcomer newcomer : newcomers) {
      long[] wanted = tokens[holders.size() + allocated.size()];
      allocated.add(newcomer.withTokens(Arrays.stream(wanted).map(this::claim).toArray()));
    }
    return allocated;
  }

  /** Takes the first free value from a token up, which is nearly always itself. */
  private long claim(long wanted) {
    long token = wanted;
    while (token == Long.MIN_VALUE || Arrays.binarySearch(taken, token) >= 0 || !given.add(token)) {
      token++;
    }
    return token;
  }

  private static List<RingNode> holdersIn(String dc, List<RingNode> nodes) {
    List<RingNode> holders = new ArrayList<>();
    for (RingNode node : nodes) {
      if (node.dc().equals(dc) && node.vnodes() > 0) {
        holders.add(node);
      }
    }
    return holders;
  }
}
