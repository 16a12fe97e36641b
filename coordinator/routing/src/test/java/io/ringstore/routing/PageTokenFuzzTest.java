package io.ringstore.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.fuzz.Fuzzer;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class PageTokenFuzzTest {
  private static final String DAMAGED = "the page token is damaged.*";
  private static final KeySpan SPAN = KeySpan.ofTokens(7, -5, 5);
  private static final long FINGERPRINT = PageToken.fingerprint(List.of(SPAN), false, 100);
  private static final PageToken TOKEN =
      new PageToken(Key.before(7, 1).append(new byte[] {1, 'p', 9}), 90);
  private static final String TEXT = TOKEN.encode(FINGERPRINT);

  @Test
  void damageNeverMakesAnotherToken() {
    Fuzzer.of(List.of(TEXT.getBytes(UTF_8)))
        .allowing(Refusal.class, DAMAGED)
        .run(
            5_000,
            input ->
                assertThat(PageToken.decode(new String(input, UTF_8), FINGERPRINT))
                    .isEqualTo(TOKEN));
  }

  /** The check needs no secret, so a client can give any contents a right one. */
  @Test
  void aForgedTokenReadsOnlyTheRowsOfItsRequest() {
    Fuzzer.of(List.of(Base64.getUrlDecoder().decode(TEXT)))
        .allowing(Refusal.class, DAMAGED)
        .run(
            5_000,
            input -> {
              if (input.length >= Long.BYTES) {
                ByteBuffer.wrap(input)
                    .putLong(input.length - Long.BYTES, PageToken.check(input, FINGERPRINT));
              }
              PageToken token =
                  PageToken.decode(Base64.getUrlEncoder().encodeToString(input), FINGERPRINT);

              assertThat(token.rowsLeft()).isPositive();
              for (boolean reverse : new boolean[] {false, true}) {
                KeySpan left = SPAN.beyond(token.position(), reverse);
                if (!left.isEmpty()) {
                  assertThat(left.intersect(SPAN)).isEqualTo(left);
                  assertThat(left.lastToken()).isBetween(left.from().token(), SPAN.lastToken());
                }
              }
            });
  }
}
