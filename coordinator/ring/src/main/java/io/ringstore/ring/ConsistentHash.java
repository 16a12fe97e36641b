package io.ringstore.ring;

import io.ringstore.ring.HashedRing.OnCollision;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Maps keys to a changing set of nodes, so that a change moves only the keys of the nodes that come
 * or go. Thread-safe: a lookup takes no lock, and sees the ring wholly before or after a change.
 *
 * <p>Vnode {@code i} of a node is at the {@link Murmur3} token of {@code name + "#" + i}, and a key
 * belongs to the first vnode at or after its own token. The ring depends only on which nodes it
 * has, never on the order in which they came.
 *
 * <p>Nodes are told apart by {@code equals}, and must not change while they are in the ring. Where
 * two want one token, as all of two namesakes' vnodes do, the later gets another, so each has its
 * full share. Nodes are ordered for this by name, class name, natural order if they have one, and
 * hash code. Adding or removing a node can therefore move the keys of its later namesakes.
 *
 * @param <T> the nodes
 */
public final class ConsistentHash<T> {
  /** The most that nodes times vnodes may come to. */
  public static final int MAX_TOKENS = 1 << 22;

  private final int vnodes;
  private final Function<? super T, String> nameOf;
  private final ToLongFunction<String> vnodeHash;
  private final Object changing = new Object();

  /** Guarded by {@link #changing}. */
  private Map<T, Member<T>> members = Map.of();

  /** Null while there is no node. */
  private volatile @Nullable HashedRing<T> ring;

  /** An empty ring whose nodes are named by {@code toString}. */
  public ConsistentHash(int vnodes) {
    this(vnodes, Object::toString);
  }

  /** An empty ring. Processes that give their nodes the same names agree on every key. */
  public ConsistentHash(int vnodes, Function<? super T, String> nameOf) {
    this(vnodes, nameOf, Murmur3::token);
  }

  ConsistentHash(int vnodes, Function<? super T, String> nameOf, ToLongFunction<String> vnodeHash) {
    if (vnodes < 1 || vnodes > MAX_TOKENS) {
      throw new IllegalArgumentException(
          "vnodes must be from 1 to " + MAX_TOKENS + ", not " + vnodes);
    }
    this.vnodes = vnodes;
    this.nameOf = nameOf;
    this.vnodeHash = vnodeHash;
  }

  /** As {@link #addNodes}, for one node. */
  public boolean addNode(T node) {
    return addNodes(List.of(node));
  }

  /**
   * Adds nodes as one change. Each change sorts all tokens, so this is the quick way to add many.
   *
   * @return false if all were there already
   * @throws IllegalArgumentException if the ring would pass {@link #MAX_TOKENS}, or two unequal
   *     nodes cannot be put in order; nothing is added then
   */
  public boolean addNodes(Collection<? extends T> nodes) {
    synchronized (changing) {
      List<? extends T> fresh =
          nodes.stream().distinct().filter(node -> !members.containsKey(node)).toList();
      long count = members.size() + (long) fresh.size();
      if (count * vnodes > MAX_TOKENS) {
        throw new IllegalArgumentException(
            "%s nodes of %s vnodes pass the limit of %s tokens"
                .formatted(count, vnodes, MAX_TOKENS));
      }
      Map<T, Member<T>> next = new HashMap<>(members);
      fresh.forEach(node -> next.put(node, member(node)));
      return change(next);
    }
  }

  /** Returns false if the node was not there. */
  public boolean removeNode(T node) {
    synchronized (changing) {
      Map<T, Member<T>> next = new HashMap<>(members);
      next.remove(Objects.requireNonNull(node, "node"));
      return change(next);
    }
  }

  /** The node of a key's UTF-8 bytes, or null if there are no nodes. Does not allocate. */
  public @Nullable T getNode(String key) {
    return getNodeAt(Murmur3.token(key));
  }

  /** The node of a key, or null if there are no nodes. Does not allocate. */
  public @Nullable T getNode(byte[] key) {
    return getNodeAt(Murmur3.token(key));
  }

  /** As {@link #getNode}, for a key that is hashed already. A plain number is not a hash. */
  public @Nullable T getNodeAt(long token) {
    HashedRing<T> now = ring;
    return now == null ? null : now.owner(token);
  }

  /**
   * The key's node and the next distinct ones round the ring: {@code count} in all, or every node
   * if there are fewer. Each is where the key goes if those before it are removed.
   */
  public List<T> getNodes(String key, int count) {
    return getNodesAt(Murmur3.token(key), count);
  }

  /** As {@link #getNodes(String, int)}. */
  public List<T> getNodes(byte[] key, int count) {
    return getNodesAt(Murmur3.token(key), count);
  }

  /** As {@link #getNodes(String, int)}, for a key that is hashed already. */
  public List<T> getNodesAt(long token, int count) {
    HashedRing.checkCount(count);
    HashedRing<T> now = ring;
    return now == null ? List.of() : now.owners(token, count);
  }

  /** The present nodes, by name. */
  public List<T> nodes() {
    HashedRing<T> now = ring;
    return now == null ? List.of() : now.values();
  }

  /** The fraction of the ring that each of the present nodes owns. */
  public Map<T, Double> ownership() {
    HashedRing<T> now = ring;
    Map<T, Double> shares = new LinkedHashMap<>();
    if (now != null) {
      double[] owned = now.tokenRing().ownership();
      for (int node = 0; node < owned.length; node++) {
        shares.put(now.values().get(node), owned[node]);
      }
    }
    return Collections.unmodifiableMap(shares);
  }

  private Member<T> member(T node) {
    String name = Objects.requireNonNull(nameOf.apply(node), "a node's name");
    long[] tokens =
        IntStream.range(0, vnodes)
            .mapToLong(i -> vnodeHash.applyAsLong(name + "#" + i))
            .sorted()
            .toArray();
    return new Member<>(node, name, tokens);
  }

  private boolean change(Map<T, Member<T>> next) {
    if (next.size() == members.size()) {
      return false;
    }
    Comparator<Member<T>> order = Member.order();
    List<Member<T>> sorted = new ArrayList<>(next.values());
    sorted.sort(order);
    for (int i = 1; i < sorted.size(); i++) {
      if (order.compare(sorted.get(i - 1), sorted.get(i)) == 0) {
        throw new IllegalArgumentException(
            "two unequal nodes have the name '%s' and the same hash code; give them different names"
                .formatted(sorted.get(i).name));
      }
    }
    List<T> nodes = sorted.stream().map(member -> member.node).toList();
    long[][] tokens = sorted.stream().map(member -> member.tokens).toArray(long[][]::new);
    ring = nodes.isEmpty() ? null : new HashedRing<>(nodes, tokens, OnCollision.REHASH);
    members = next;
    return true;
  }

  /** A node with the tokens that it wants. */
  private static final class Member<T> {
    final T node;
    final String name;
    final long[] tokens;

    Member(T node, String name, long[] tokens) {
      this.node = node;
      this.name = name;
      this.tokens = tokens;
    }

    static <T> Comparator<Member<T>> order() {
      return Comparator.<Member<T>, String>comparing(member -> member.name)
          .thenComparing(member -> member.node.getClass().getName())
          .thenComparing(Member::compareNaturally)
          .thenComparingInt(member -> member.node.hashCode());
    }

    @SuppressWarnings("unchecked") // Only nodes of one class get this far.
    private int compareNaturally(Member<T> other) {
      return node instanceof Comparable<?> ? ((Comparable<T>) node).compareTo(other.node) : 0;
    }
  }
}
