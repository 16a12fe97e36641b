package io.ringstore.ring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsistentHashTest {
  private static final List<String> KEYS = IntStream.range(0, 1000).mapToObj(i -> "k" + i).toList();
  private static final List<String> FIVE = List.of("a", "b", "c", "d", "e");

  /** Not comparable, and with the hash code of its text. */
  private record Box(String text) {}

  @Test
  void aKeyGoesToTheNextVnodesOnTheRing() {
    TreeMap<Long, String> model = new TreeMap<>();
    for (String node : FIVE) {
      IntStream.range(0, 8)
          .forEach(i -> model.put(Murmur3.token((node + "#" + i).getBytes(UTF_8)), node));
    }
    ConsistentHash<String> ring = ring(8, FIVE);
    for (String key : KEYS) {
      byte[] bytes = key.getBytes(UTF_8);
      List<String> expected =
          Stream.concat(
                  model.tailMap(Murmur3.token(bytes)).values().stream(), model.values().stream())
              .distinct()
              .toList();
      assertThat(ring.getNode(key)).isEqualTo(ring.getNode(bytes)).isEqualTo(expected.get(0));
      assertThat(ring.getNodes(key, 3)).isEqualTo(expected.subList(0, 3));
      assertThat(ring.getNodes(bytes, Integer.MAX_VALUE)).isEqualTo(expected);
    }
  }

  @Test
  void aChangeMovesOnlyTheKeysOfItsNode() {
    ConsistentHash<String> ring = ring(100, FIVE);
    List<List<String>> before = placement(ring);

    assertThat(ring.removeNode("c")).isTrue();
    assertThat(ring.removeNode("c")).isFalse();
    assertThat(placement(ring))
        .isEqualTo(
            before.stream()
                .map(nodes -> nodes.stream().filter(node -> !node.equals("c")).toList())
                .toList());

    assertThat(ring.addNode("c")).isTrue();
    assertThat(ring.addNode("c")).isFalse();
    assertThat(placement(ring)).isEqualTo(before);
  }

  @Test
  void anEmptyRingHasNoNodeForAKey() {
    ConsistentHash<String> ring = ring(4, List.of("a", "a"));
    assertThat(ring.ownership()).containsOnlyKeys("a");
    ring.removeNode("a");

    assertThat(ring.getNode("k")).isNull();
    assertThat(ring.getNodes("k", 2)).isEmpty();
    assertThat(ring.nodes()).isEmpty();
    assertThat(ring.ownership()).isEmpty();
  }

  @ParameterizedTest(name = "{0} vnodes, hashes of {1} bits")
  @CsvSource({"64,64", "64,6", "64,0", "1,0"})
  void neitherOrderNorCollisionsMatter(int vnodes, int bits) {
    long mask = bits == 0 ? 0 : -1L << (64 - bits);
    Supplier<ConsistentHash<String>> empty =
        () -> new ConsistentHash<>(vnodes, node -> node, text -> Murmur3.token(text) & mask);

    Map<String, Double> shares = sameInAnyOrder(empty, FIVE, "bb").ownership();

    assertThat(shares).containsOnlyKeys(FIVE);
    assertThat(shares.values()).allMatch(share -> share > (vnodes == 1 ? 0.001 : 0.1));
  }

  @Test
  void namesakesEachGetAFullShare() {
    // "Aa" and "BB" have one hash code, and so have 7 and 7L.
    List<Object> nodes = List.of("Aa", "BB", 7, 7L, new Box("x"), new Box("y"));

    ConsistentHash<Object> ring =
        sameInAnyOrder(() -> new ConsistentHash<>(256, node -> "same"), nodes, "A");

    assertThat(ring.ownership()).containsOnlyKeys(nodes);
    assertThat(ring.ownership().values()).allMatch(share -> share > 0.13 && share < 0.21);
    ring.removeNode(7);
    assertThat(ring.getNodes("k", 9)).hasSize(5).contains(7L).doesNotContain(7);
  }

  @Test
  void aRefusedChangeLeavesTheRingAsItWas() {
    ConsistentHash<Box> ring = new ConsistentHash<>(1024, node -> "same");
    ring.addNode(new Box("Aa"));
    List<Box> tooMany = IntStream.range(0, 4096).mapToObj(i -> new Box("n" + i)).toList();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> ring.addNodes(List.of(new Box("x"), new Box("BB"))))
        .withMessageContaining("'same'");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ring.addNodes(tooMany))
        .withMessageContaining("limit");
    assertThatNullPointerException().isThrownBy(() -> ring.addNode(null));
    assertThatIllegalArgumentException().isThrownBy(() -> ring.getNodes("k", -1));
    assertThatIllegalArgumentException().isThrownBy(() -> new ConsistentHash<String>(0));

    assertThat(ring.addNode(new Box("x"))).isTrue();
    assertThat(ring.nodes()).containsExactlyInAnyOrder(new Box("Aa"), new Box("x"));
  }

  @Test
  void aLookupDoesNotWaitForAChange() throws Exception {
    CompletableFuture<Boolean> inside = new CompletableFuture<>();
    CompletableFuture<String> name = new CompletableFuture<>();
    ConsistentHash<String> ring =
        new ConsistentHash<>(
            8, node -> node.equals("slow") && inside.complete(true) ? name.join() : node);
    ring.addNode("a");

    CompletableFuture<Boolean> adding = inThread(() -> ring.addNode("slow"));
    try {
      inside.join();
      assertThat(inThread(() -> ring.getNodes(ring.getNode("k"), 2)).get(30, TimeUnit.SECONDS))
          .containsExactly("a");
    } finally {
      name.complete("slow");
    }
    assertThat(adding.join()).isTrue();
  }

  @Test
  void racingChangesAreAllKeptAndSeenWhole() {
    ConsistentHash<String> ring = ring(16, List.of("first"));
    List<String> writers = List.of("a", "b", "c");
    CompletableFuture<?> done =
        CompletableFuture.allOf(
            writers.stream()
                .map(writer -> inThread(() -> addPairs(ring, writer)))
                .toArray(CompletableFuture[]::new));

    do {
      List<String> seen = ring.getNodes("k", Integer.MAX_VALUE);
      assertThat(Set.copyOf(seen)).hasSameSizeAs(seen).contains("first");
      assertThat(seen.size()).isOdd();
    } while (!done.isDone());

    done.join();
    assertThat(ring.nodes()).hasSize(1 + writers.size() * 100);
  }

  private static boolean addPairs(ConsistentHash<String> ring, String writer) {
    return IntStream.range(0, 50)
        .allMatch(i -> ring.addNodes(List.of(writer + i, writer + i + "'")));
  }

  private static <V> CompletableFuture<V> inThread(Supplier<V> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }

  /** Adds the nodes in several orders, with a visitor that leaves again, and compares the rings. */
  private static <T> ConsistentHash<T> sameInAnyOrder(
      Supplier<ConsistentHash<T>> empty, List<T> nodes, T visitor) {
    ConsistentHash<T> expected = empty.get();
    expected.addNodes(nodes);
    List<T> shuffled = new ArrayList<>(nodes);
    shuffled.add(visitor);
    Random random = new Random(1);
    for (int round = 0; round < 6; round++) {
      Collections.shuffle(shuffled, random);
      ConsistentHash<T> ring = empty.get();
      shuffled.forEach(ring::addNode);
      ring.removeNode(visitor);
      assertThat(placement(ring)).isEqualTo(placement(expected));
    }
    return expected;
  }

  private static <T> List<List<T>> placement(ConsistentHash<T> ring) {
    return KEYS.stream().map(key -> ring.getNodes(key, 9)).toList();
  }

  private static ConsistentHash<String> ring(int vnodes, List<String> nodes) {
    ConsistentHash<String> ring = new ConsistentHash<>(vnodes);
    ring.addNodes(nodes);
    return ring;
  }
}
