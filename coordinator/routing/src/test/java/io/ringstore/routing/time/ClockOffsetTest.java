package io.ringstore.routing.time;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClockOffsetTest {
  private record Stopped(long wallMicros, long nanoTime) implements Clock {}

  @ParameterizedTest
  @CsvSource({
    "5000, 5000, 5000, 0, 0",
    "5400, 5000, 5000, 0, 400",
    "4600, 5000, 5000, 0, -400",
    "5000, 5000, 9000, 0, 0", // The peer is the one that is wrong.
    "5400, 5000, 5000, 300, 100" // The peers' clocks have gone on since they were read.
  })
  void theOffsetIsFromTheMedian(long own, long first, long second, long tripMicros, double offset) {
    long nanos = 7_000_000;
    ClusterClock clock = new ClusterClock(new Stopped(own, nanos));
    assertThat(clock.offsetMicros()).isZero();

    clock.sample(1, first, nanos - tripMicros * 1000, nanos);
    clock.sample(2, second, nanos - tripMicros * 1000, nanos);

    assertThat(clock.offsetMicros()).isEqualTo(offset);
  }
}
