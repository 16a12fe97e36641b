package io.ringstore.routing;

import static com.google.common.base.Preconditions.checkArgument;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.v1.Reason;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/**
 * Where a paged read goes on. It names a key, so it means the same at any node and on any ring.
 *
 * <pre>token := base64url(format:1 | rows left:8 | key | check:8)</pre>
 *
 * The check is a hash of the rest and of the request. It catches damage and mix-ups, and needs no
 * secret: whatever key a token names, only keys of the request that carries it are read.
 */
record PageToken(Key position, long rowsLeft) {
  private static final byte FORMAT = 1;
  private static final int FIXED_BYTES = 17;

  /** What ties a token to its request. */
  static long fingerprint(List<KeySpan> spans, boolean reverse, long limit) {
    HashStream64 hash = Hashing.xxh3_64().hashStream().putBoolean(reverse).putLong(limit);
    for (KeySpan span : spans) {
      hash.putByteArray(span.from().bytes()).putByteArray(span.to().bytes());
    }
    return hash.getAsLong();
  }

  String encode(long fingerprint) {
    ByteBuffer bytes =
        ByteBuffer.allocate(FIXED_BYTES + position.bytes().length)
            .put(FORMAT)
            .putLong(rowsLeft)
            .put(position.bytes());
    bytes.putLong(check(bytes.array(), fingerprint));
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
  }

  /** Throws {@link Refusal} unless {@code text} came from a request with this fingerprint. */
  static PageToken decode(String text, long fingerprint) {
    try {
      byte[] bytes = Base64.getUrlDecoder().decode(text);
      ByteBuffer in = ByteBuffer.wrap(bytes);
      checkArgument(bytes.length > FIXED_BYTES && in.get() == FORMAT);
      checkArgument(in.getLong(bytes.length - Long.BYTES) == check(bytes, fingerprint));
      long rowsLeft = in.getLong();
      checkArgument(rowsLeft > 0);
      return new PageToken(
          Key.wrap(Arrays.copyOfRange(bytes, in.position(), bytes.length - Long.BYTES)), rowsLeft);
    } catch (IllegalArgumentException e) {
      throw new Refusal(
          Reason.INVALID_PAGE_TOKEN,
          "the page token is damaged, belongs to a request for other rows, or is from before the table was truncated; start again without it");
    }
  }

  static long check(byte[] token, long fingerprint) {
    Hasher64 xxh3 = Hashing.xxh3_64();
    return xxh3.hashLongLongToLong(
        fingerprint, xxh3.hashBytesToLong(token, 0, token.length - Long.BYTES));
  }
}
