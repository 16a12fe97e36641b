package io.ringstore.cli.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.cli.placement.KeySample.HashedKey;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeySampleTest {
  @Test
  void keepsEachKeyOnceWhileTheyFit() {
    KeySample sample = sample(100, IntStream.range(0, 300).map(i -> i % 100));

    assertThat(sample.oneIn()).isOne();
    assertThat(sample.offered()).isEqualTo(300);
    assertThat(keys(sample)).hasSize(sample.size()).hasSize(100);
  }

  @Test
  void aSampleDependsOnNeitherOrderNorRepeats() {
    KeySample clean = sample(1_000, IntStream.range(0, 12_000));
    KeySample odd =
        sample(
            1_000,
            IntStream.concat(new Random(1).ints(20_000, 0, 12_000), IntStream.range(0, 12_000)));
    Set<HashedKey> all = keys(sample(12_000, IntStream.range(0, 12_000)));

    assertThat(clean.oneIn()).isEqualTo(16);
    assertThat(odd.size()).isEqualTo(clean.size()).isBetween(650, 850);
    assertThat(keys(odd))
        .isEqualTo(keys(clean))
        .isEqualTo(all.stream().filter(key -> key.envoyHash() % 16 == 0).collect(toSet()));
  }

  private static KeySample sample(int capacity, IntStream numbers) {
    KeySample sample = new KeySample(capacity);
    numbers.forEach(number -> sample.add(("k" + number).getBytes(UTF_8)));
    return sample;
  }

  private static Set<HashedKey> keys(KeySample sample) {
    return IntStream.range(0, sample.size()).mapToObj(sample::get).collect(toSet());
  }
}
