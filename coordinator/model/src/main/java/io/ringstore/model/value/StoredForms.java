package io.ringstore.model.value;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.protobuf.ByteString;
import io.ringstore.model.failure.Limits;
import java.nio.ByteBuffer;

/**
 * Checks that bytes from outside are what encoding a value could have made: not only readable, but
 * in their one form, or no request could name them. Others get an IllegalArgumentException.
 */
public final class StoredForms {
  private StoredForms() {}

  public static void check(ScalarType type, ByteString stored) {
    boolean valid =
        switch (type) {
          case TEXT -> stored.size() <= Limits.VALUE_BYTES && stored.isValidUtf8();
          case BLOB -> stored.size() <= Limits.VALUE_BYTES;
          // Not by way of text: a decimal can print as more characters than it may be written in.
          case DECIMAL -> Decimals.store(Decimals.load(stored)).equals(stored);
          case DOUBLE -> type.encode(type.decode(stored)).equals(stored);
          case BOOLEAN, INT, BIGINT, TIMESTAMP, DATE, UUID, TIMEUUID -> type.fits(stored);
        };
    checkArgument(valid, "malformed %s", type);
  }

  /** Checks the sortable form that {@code in} is at, and moves past it. */
  public static void checkSortable(ScalarType type, ByteBuffer in, boolean descending) {
    int start = in.position();
    ByteString stored = SortableBytes.decode(type, in, descending);
    check(type, stored);
    checkArgument(
        ByteBuffer.wrap(SortableBytes.encode(type, stored, descending))
            .equals(in.slice(start, in.position() - start)),
        "malformed %s",
        type);
  }
}
