package io.ringstore.model.key;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The key of a row, or a position between rows. Immutable; ordered as unsigned bytes.
 *
 * <pre>key := 'r' | table id:4 | token:8 | partition key | clustering key   (big-endian)</pre>
 *
 * The token's sign bit is flipped to make that order numeric, so a token range, a partition and a
 * slice are each one scan. The first byte keeps rows apart from a store's other records. These
 * bytes are on disk: changing them needs a new format version.
 */
public final class Key implements Comparable<Key> {
  public static final byte ROW_SPACE = 'r';
  public static final int HEADER_BYTES = 13;

  /** Follows the header in the key of a row of notes. No partition key starts with it. */
  public static final byte NOTES = (byte) 0x90;

  private final byte[] bytes;

  private Key(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Takes over {@code bytes}, which must not change afterwards. */
  public static Key wrap(byte[] bytes) {
    checkArgument(bytes.length >= HEADER_BYTES && bytes[0] == ROW_SPACE, "not a row key");
    return new Key(bytes);
  }

  public static Key of(ByteString bytes) {
    return wrap(bytes.toByteArray());
  }

  /** The position before every key with this token. */
  public static Key before(int table, long token) {
    return new Key(header(table, token, 0).array());
  }

  /** The position after every key with this token. */
  public static Key after(int table, long token) {
    if (token < Long.MAX_VALUE) {
      return before(table, token + 1);
    }
    // No partition key starts with FF, and so this stays a position in the same table.
    return new Key(header(table, token, 1).put((byte) 0xFF).array());
  }

  /** A buffer that holds a key's header, with room for {@code more} bytes. */
  public static ByteBuffer header(int table, long token, int more) {
    return ByteBuffer.allocate(HEADER_BYTES + more)
        .put(ROW_SPACE)
        .putInt(table)
        .putLong(token ^ Long.MIN_VALUE);
  }

  /** Whether this is the key of a row of notes, which lies outside every partition. */
  public boolean holdsNotes() {
    return bytes.length > HEADER_BYTES && bytes[HEADER_BYTES] == NOTES;
  }

  public int table() {
    return Ints.fromBytes(bytes[1], bytes[2], bytes[3], bytes[4]);
  }

  public long token() {
    return Longs.fromBytes(
            bytes[5], bytes[6], bytes[7], bytes[8], bytes[9], bytes[10], bytes[11], bytes[12])
        ^ Long.MIN_VALUE;
  }

  /** The key's own array, which the caller must not change. */
  public byte[] bytes() {
    return bytes;
  }

  public ByteString toByteString() {
    return UnsafeByteOperations.unsafeWrap(bytes);
  }

  public Key append(byte[] suffix) {
    return new Key(Bytes.concat(bytes, suffix));
  }

  /** The position just after this key. */
  public Key next() {
    return new Key(Arrays.copyOf(bytes, bytes.length + 1));
  }

  /** The position after every key that starts with this one, which must hold a partition key. */
  public Key pastPrefix() {
    int last = bytes.length - 1;
    while (bytes[last] == (byte) 0xFF) {
      last--;
    }
    byte[] past = Arrays.copyOf(bytes, last + 1);
    past[last]++;
    return new Key(past);
  }

  public boolean isBefore(Key other) {
    return compareTo(other) < 0;
  }

  @Override
  public int compareTo(Key other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key && Arrays.equals(bytes, key.bytes);
  }

  @Override
  public int hashCode() {
    // The token does not stand for the partition key: all keys with one hash tag share theirs.
    int hash = (int) token();
    for (int i = HEADER_BYTES; i < bytes.length; i++) {
      hash = 31 * hash + bytes[i];
    }
    return hash;
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(bytes);
  }
}
