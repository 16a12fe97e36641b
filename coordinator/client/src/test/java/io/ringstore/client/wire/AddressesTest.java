package io.ringstore.client.wire;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressesTest {
  @ParameterizedTest
  @CsvSource({
    "db1.example, db1.example:7400",
    "' 10.0.0.5:1 ', 10.0.0.5:1",
    "[::1], [::1]:7400",
    "[::1]:7401, [::1]:7401"
  })
  void readsAddresses(String text, String expected) {
    assertThat(Addresses.ofNode(text)).contains(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "7400", ":7400", "10.0.0.256", "::1:7400", "a:65536", "a/b", "a b"})
  void refusesOtherText(String text) {
    assertThat(Addresses.ofNode(text)).isEmpty();
  }
}
