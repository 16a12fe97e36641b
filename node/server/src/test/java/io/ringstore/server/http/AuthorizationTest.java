package io.ringstore.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuthorizationTest {
  @ParameterizedTest
  @CsvSource({
    "Bearer abc, abc",
    "bEARER   abc, abc",
    "Basic bWU6YTpi, a:b", // me:a:b
    "Basic OmFiYw==, abc", // :abc
    "Basic YWJj,", // abc
    "Basic ***,",
    "Digest abc,",
    "Bearer,",
    "'',",
    ","
  })
  void theTokenIsTheBearersOrThePassword(String header, String token) {
    assertThat(Authorization.tokenIn(header)).isEqualTo(token);
  }
}
