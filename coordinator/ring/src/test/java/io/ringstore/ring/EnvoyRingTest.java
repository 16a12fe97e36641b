package io.ringstore.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.ringstore.ring.EnvoyRing.Host;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The hashes, hosts and counts of probes are those that Envoy's own tests expect. */
class EnvoyRingTest {
  private static final EnvoyRing<Integer> SIX =
      EnvoyRing.of(hosts(1, 1, 1, 1, 1, 1), 12, EnvoyRing.MAXIMUM_SIZE);

  @Test
  void anEntryIsTheHashOfTheAddressAndAnIndex() {
    long entry = Long.parseUnsignedLong("16117243373044804889");
    assertThat(EnvoyRing.hash("127.0.0.1:90_0")).isEqualTo(entry);
    assertThat(SIX.size()).isEqualTo(12);
    assertThat(SIX.host(entry)).isEqualTo(90);
    assertThat(SIX.host(entry + 1)).isEqualTo(94);
  }

  @Test
  void aLookupTakesTheFirstEntryAtOrAboveTheHash() {
    assertThat(SIX.host(0)).isEqualTo(94);
    assertThat(SIX.host(-1)).isEqualTo(94);
    assertThat(SIX.host(3551244743356806947L)).isEqualTo(95);
    assertThat(SIX.host(3551244743356806948L)).isEqualTo(93);
    assertThat(SIX.host(Long.MAX_VALUE)).isEqualTo(95);
    assertThat(SIX.host(Long.MIN_VALUE)).isEqualTo(95);
  }

  @Test
  void weightsDivideTheRing() {
    EnvoyRing<Integer> ring = EnvoyRing.of(hosts(1, 2, 3), 6144, EnvoyRing.MAXIMUM_SIZE);
    assertThat(ring.size()).isEqualTo(6144);
    assertThat(probe(ring, 3, 6000)).containsExactly(987, 1932, 3081);
  }

  @Test
  void theMaximumCutsTheRingShort() {
    EnvoyRing<Integer> ring = EnvoyRing.of(hosts(1, 1), 1023, 1023);
    assertThat(ring.size()).isEqualTo(1023);
    assertThat(probe(ring, 2, 1023)).containsExactly(526, 497);
  }

  @Test
  void theDefaultMinimumIsRoundedUpToWholeEntriesForEachHost() {
    assertThat(EnvoyRing.of(hosts(1, 1, 1)).size()).isEqualTo(1026);
    assertThat(EnvoyRing.of(hosts(7, 7, 7, 7)).size()).isEqualTo(1024);
  }

  @Test
  void theNextHostsAreDistinctAndInRingOrder() {
    assertThat(SIX.hosts(0, 3)).containsExactly(94, 92, 90);
    assertThat(SIX.hosts(3551244743356806948L, 99)).containsExactly(93, 91, 95, 92, 94, 90);
    assertThat(SIX.hosts(Long.parseUnsignedLong("16117243373044804889"), 3))
        .containsExactly(90, 94, 92);
    assertThat(SIX.hosts(0, 0)).isEmpty();
  }

  @Test
  void hostsWithoutAnEntryAreTheLastResort() {
    EnvoyRing<Integer> ring = EnvoyRing.of(hosts(1, 1, 1, 1), 2, 2);
    assertThat(ring.hosts(0, 4).subList(0, 2)).containsExactlyInAnyOrder(90, 92);
    assertThat(ring.hosts(0, 4)).endsWith(91, 93);
  }

  @Test
  void ofEqualEntriesTheEarlierHostsCounts() {
    EnvoyRing<Integer> ring =
        EnvoyRing.of(List.of(new Host<>(90, "10.0.0.1:1", 1), new Host<>(91, "10.0.0.1:1", 1)));
    assertThat(probe(ring, 2, 100)).containsExactly(100, 0);
    assertThat(ring.hosts(0, 2)).containsExactly(90, 91);
  }

  @Test
  void refusesWhatMakesNoRing() {
    int most = Integer.MAX_VALUE;
    assertThatIllegalArgumentException().isThrownBy(() -> EnvoyRing.of(hosts()));
    assertThatIllegalArgumentException().isThrownBy(() -> hosts(0));
    assertThatIllegalArgumentException().isThrownBy(() -> new Host<>(1, "", 1));
    assertThatIllegalArgumentException().isThrownBy(() -> EnvoyRing.of(hosts(most, most, 2)));
    assertThatIllegalArgumentException().isThrownBy(() -> EnvoyRing.of(hosts(1), 0, 10));
    assertThatIllegalArgumentException().isThrownBy(() -> EnvoyRing.of(hosts(1), 20, 10));
    assertThatIllegalArgumentException().isThrownBy(() -> EnvoyRing.of(hosts(1), 1, most));
    assertThatIllegalArgumentException().isThrownBy(() -> SIX.hosts(0, -1));
  }

  /** Hosts from 127.0.0.1:90 on, known by their ports. */
  private static List<Host<Integer>> hosts(int... weights) {
    return IntStream.range(0, weights.length)
        .mapToObj(i -> new Host<>(90 + i, "127.0.0.1:" + (90 + i), weights[i]))
        .toList();
  }

  private static int[] probe(EnvoyRing<Integer> ring, int hosts, int probes) {
    int[] hits = new int[hosts];
    for (int i = 0; i < probes; i++) {
      hits[ring.host(i * Long.divideUnsigned(-1, probes)) - 90]++;
    }
    return hits;
  }
}
