package io.ringstore.model.row;

import com.dynatrace.hash4j.hashing.Hashing;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.peer.v1.DeletedSpan;

/** A delete of every row in a span of one partition, up to its version's timestamp. */
public record RangeDelete(KeySpan span, Version version) {
  public static RangeDelete of(DeletedSpan message) {
    return new RangeDelete(
        new KeySpan(Key.of(message.getFrom()), Key.of(message.getTo())),
        new Version(message.getTimestampMicros(), message.getHash(), message.getStampMicros(), 0));
  }

  public DeletedSpan toMessage() {
    return DeletedSpan.newBuilder()
        .setFrom(span.from().toByteString())
        .setTo(span.to().toByteString())
        .setTimestampMicros(version.timestamp())
        .setHash(version.hash())
        .setStampMicros(version.stamp())
        .build();
  }

  public long token() {
    return span.from().token();
  }

  /** Its term in a digest: XXH3 of both keys, each followed by its length, and the version. */
  public long hash() {
    return Hashing.xxh3_64()
        .hashStream()
        .putByteArray(span.from().bytes())
        .putByteArray(span.to().bytes())
        .putLong(version.timestamp())
        .putLong(version.hash())
        .putLong(version.stamp())
        .getAsLong();
  }

  public int size() {
    return span.from().bytes().length + span.to().bytes().length + 24;
  }
}
