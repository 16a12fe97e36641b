package io.ringstore.cli.placement;

import io.ringstore.cli.placement.KeySample.HashedKey;
import io.ringstore.ring.ConsistentHash;
import io.ringstore.ring.EnvoyRing;
import io.ringstore.ring.Newcomer;
import io.ringstore.ring.RingNode;
import io.ringstore.ring.TokenAllocator;
import io.ringstore.ring.TokenRing;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** One way to place keys: the node of a key before a change, and after it. */
record Scheme(
    String id, String label, ToIntFunction<HashedKey> before, ToIntFunction<HashedKey> after) {
  /** What a node takes by default. */
  private static final int VNODES = 256;

  /** What a cluster balances for, unless most of its tables have another factor. */
  private static final int REPLICATION = 3;

  static List<Scheme> all(Change change) {
    return List.of(
        rebuilt("modulo", "Modulo", change, Scheme::modulo),
        rebuilt("ring-1", "Ring, 1 vnode", change, nodes -> ring(nodes, 1)),
        rebuilt("ring-100", "Ring, 100 vnodes", change, nodes -> ring(nodes, 100)),
        rebuilt("ring-256", "Ring, 256 vnodes", change, nodes -> ring(nodes, 256)),
        allocator(change),
        redis(change),
        rebuilt("envoy", "Envoy ring hash", change, Scheme::envoy));
  }

  /** For a scheme that has no memory: it depends only on the nodes. */
  private static Scheme rebuilt(
      String id,
      String label,
      Change change,
      Function<List<Integer>, ToIntFunction<HashedKey>> build) {
    return new Scheme(id, label, build.apply(change.before()), build.apply(change.after()));
  }

  private static ToIntFunction<HashedKey> modulo(List<Integer> nodes) {
    return key -> nodes.get(Math.floorMod(key.token(), nodes.size()));
  }

  private static ToIntFunction<HashedKey> ring(List<Integer> nodes, int vnodes) {
    ConsistentHash<Integer> ring = new ConsistentHash<>(vnodes, Scheme::name);
    ring.addNodes(nodes);
    return key -> Objects.requireNonNull(ring.getNodeAt(key.token()));
  }

  /** As in a cluster: it is founded, the new nodes join, and those that go give up their tokens. */
  private static Scheme allocator(Change change) {
    List<Newcomer> all = new ArrayList<>();
    for (int node = 0; node < change.involved(); node++) {
      all.add(new Newcomer(name(node), "dc1", "rack1", VNODES));
    }
    List<RingNode> nodes = new ArrayList<>();
    nodes.addAll(TokenAllocator.allocate(List.of(), all.subList(0, change.nodes()), REPLICATION));
    nodes.addAll(
        TokenAllocator.allocate(nodes, all.subList(change.nodes(), all.size()), REPLICATION));
    return rebuilt(
        "ringstore",
        "Ringstore allocator",
        change,
        present -> {
          TokenRing ring = TokenRing.of(present.stream().map(nodes::get).toList());
          return key -> present.get(ring.owner(ring.rangeOf(key.token())));
        });
  }

  private static Scheme redis(Change change) {
    int[] before = RedisShards.create(change.nodes());
    int[] after = RedisShards.rebalance(before, change);
    return new Scheme(
        "redis-slots", "Redis slots", key -> before[key.slot()], key -> after[key.slot()]);
  }

  /** The addresses are only text to hash. */
  private static ToIntFunction<HashedKey> envoy(List<Integer> nodes) {
    List<EnvoyRing.Host<Integer>> hosts = new ArrayList<>();
    for (int node : nodes) {
      String address = "10.0.%s.%s:7400".formatted((node + 1) / 256, (node + 1) % 256);
      hosts.add(new EnvoyRing.Host<>(node, address, 1));
    }
    EnvoyRing<Integer> ring = EnvoyRing.of(hosts);
    return key -> ring.host(key.envoyHash());
  }

  private static String name(int node) {
    return "node" + (node + 1);
  }
}
