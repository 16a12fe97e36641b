package io.ringstore.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.chaos.Usage.Resource;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UsageTest {
  private final Usage usage = new Usage();

  @Test
  void aRiseThatEndsInASawtoothIsLevel() {
    IntStream.range(0, 60).forEach(i -> usage.add(Resource.DISK_MIB, Math.min(i, 20) * 9 + i % 10));

    usage.requireLevel();
    assertThat(usage.report()).containsExactly("disk_mib: [90, 180, 189, 189, 189, 189]");
  }

  @Test
  void aSteadyLeakIsNot() {
    IntStream.range(0, 60).forEach(i -> usage.add(Resource.FILE_HANDLES, 100 + i * 2));

    assertThatThrownBy(usage::requireLevel).hasMessageContaining("FILE_HANDLES did not level off");
  }
}
