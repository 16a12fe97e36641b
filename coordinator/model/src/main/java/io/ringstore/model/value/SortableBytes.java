package io.ringstore.model.value;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;

/**
 * The form of a value in a clustering key or an element's name. Forms compare, as unsigned bytes,
 * the way their values do, and none is the prefix of another, so they can be joined and inverted.
 *
 * <pre>
 * text, blob              each 00 as 00 FF, then 00 00
 * int, bigint, timestamp  the stored form with its sign bit flipped
 * double                  sign bit flipped; all bits if negative. -0.0 sorts below 0.0, NaN last
 * timeuuid                time_hi | time_mid | time_low | the rest
 * decimal                 see {@link Decimals#sortable}
 * boolean, date, uuid     the stored form
 * </pre>
 *
 * These bytes are on disk: changing them needs a new format version.
 */
public final class SortableBytes {
  /** Where each of the first bytes of a sortable timeuuid comes from. */
  private static final int[] TIME_FIRST = {6, 7, 4, 5, 0, 1, 2, 3};

  private SortableBytes() {}

  /** The sortable form of a stored form; inverted if {@code descending}. */
  public static byte[] encode(ScalarType type, ByteString stored, boolean descending) {
    byte[] bytes =
        switch (type) {
          case TEXT, BLOB -> escape(stored.toByteArray());
          case DECIMAL -> Decimals.sortable(Decimals.load(stored));
          case BOOLEAN, DATE, UUID -> stored.toByteArray();
          case INT, BIGINT, TIMESTAMP -> flipSign(stored.toByteArray());
          case DOUBLE ->
              stored.byteAt(0) < 0
                  ? invert(stored.toByteArray(), 0)
                  : flipSign(stored.toByteArray());
          case TIMEUUID -> {
            byte[] moved = stored.toByteArray();
            for (int i = 0; i < TIME_FIRST.length; i++) {
              moved[i] = stored.byteAt(TIME_FIRST[i]);
            }
            yield moved;
          }
        };
    return descending ? invert(bytes, 0) : bytes;
  }

  /**
   * Reads one sortable form from {@code in}, and returns the stored form. Throws
   * IllegalArgumentException if there is none.
   */
  public static ByteString decode(ScalarType type, ByteBuffer in, boolean descending) {
    try {
      return UnsafeByteOperations.unsafeWrap(read(type, in, descending));
    } catch (BufferUnderflowException | IllegalArgumentException e) {
      throw new IllegalArgumentException("malformed " + type, e);
    }
  }

  private static byte[] read(ScalarType type, ByteBuffer in, boolean descending) {
    int mask = descending ? -1 : 0;
    return switch (type) {
      case TEXT, BLOB -> unescape(in, mask);
      case DECIMAL -> Decimals.store(Decimals.readSortable(in, mask)).toByteArray();
      case BOOLEAN -> take(in, 1, descending);
      case DATE -> take(in, 4, descending);
      case UUID -> take(in, 16, descending);
      case INT -> flipSign(take(in, 4, descending));
      case BIGINT, TIMESTAMP -> flipSign(take(in, 8, descending));
      case DOUBLE -> {
        byte[] bits = take(in, 8, descending);
        yield bits[0] < 0 ? flipSign(bits) : invert(bits, 0);
      }
      case TIMEUUID -> {
        byte[] moved = take(in, 16, descending);
        byte[] uuid = moved.clone();
        for (int i = 0; i < TIME_FIRST.length; i++) {
          uuid[TIME_FIRST[i]] = moved[i];
        }
        yield uuid;
      }
    };
  }

  @CanIgnoreReturnValue
  static byte[] invert(byte[] bytes, int from) {
    for (int i = from; i < bytes.length; i++) {
      bytes[i] = (byte) ~bytes[i];
    }
    return bytes;
  }

  private static byte[] flipSign(byte[] bytes) {
    bytes[0] ^= (byte) 0x80;
    return bytes;
  }

  private static byte[] take(ByteBuffer in, int length, boolean descending) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return descending ? invert(bytes, 0) : bytes;
  }

  private static byte[] escape(byte[] plain) {
    int zeros = 0;
    for (byte b : plain) {
      zeros += b == 0 ? 1 : 0;
    }
    byte[] escaped = new byte[plain.length + zeros + 2];
    int at = 0;
    for (byte b : plain) {
      escaped[at++] = b;
      if (b == 0) {
        escaped[at++] = (byte) 0xFF;
      }
    }
    return escaped;
  }

  private static byte[] unescape(ByteBuffer in, int mask) {
    byte[] plain = new byte[in.remaining()];
    int length = 0;
    while (true) {
      byte b = (byte) (in.get() ^ mask);
      if (b == 0) {
        byte next = (byte) (in.get() ^ mask);
        if (next == 0) {
          return Arrays.copyOf(plain, length);
        }
        checkArgument(next == (byte) 0xFF, "a zero is not escaped");
      }
      plain[length++] = b;
    }
  }
}
