package io.ringstore.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
  @ParameterizedTest
  @CsvSource({"500ms,PT0.5S", "2s,PT2S", "5 m,PT5M", "1.5h,PT90M", "30d,P30D", "0,PT0S"})
  void readsDurations(String text, Duration expected) {
    assertThat(Quantities.parseDuration(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "10", "-1s", "1M", "s", "1e3s", "1,5s", "1h30m", "999999d"})
  void refusesOtherDurations(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> Quantities.parseDuration(text));
  }

  @ParameterizedTest
  @CsvSource({"4096,4096", "7B,7", "64KiB,65536", "1.5 gib,1610612736", "2GB,2000000000"})
  void readsSizes(String text, long expected) {
    assertThat(Quantities.parseSize(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "MiB", "-1", "1 000", "256M", "9999999TiB"})
  void refusesOtherSizes(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> Quantities.parseSize(text));
  }
}
