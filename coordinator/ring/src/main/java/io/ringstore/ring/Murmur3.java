package io.ringstore.ring;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * The token that Cassandra gives a key: the first half of MurmurHash3 x64-128, with seed 0.
 *
 * <p>Unlike the standard hash, it sign-extends the last (length mod 16) bytes, so stock libraries
 * cannot stand in for it. Tokens are part of every stored key and must never change.
 */
public final class Murmur3 {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long C1 = 0x87c37b91114253d5L;
  private static final long C2 = 0x4cf5ad432745937fL;

  private Murmur3() {}

  /** Hashes the whole array. */
  public static long token(byte[] key) {
    return token(key, 0, key.length);
  }

  /** Hashes a slice without allocating. The result is never {@code Long.MIN_VALUE}. */
  public static long token(byte[] key, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, key.length);
    long h1 = 0;
    long h2 = 0;
    int tail = offset + (length & ~15);
    for (int block = offset; block < tail; block += 16) {
      h1 = mixLow(h1, h2, (long) WORDS.get(key, block));
      h2 = mixHigh(h1, h2, (long) WORDS.get(key, block + 8));
    }
    int rest = length & 15;
    long low = partialWord(key, tail, Math.min(rest, 8));
    return finish(h1, h2, low, partialWord(key, tail + 8, rest - 8), length);
  }

  /** Hashes the bytes of {@code key.getBytes(UTF_8)}, without allocating. */
  public static long token(String key) {
    long h1 = 0;
    long h2 = 0;
    long length = 0;
    long firstHalf = 0;
    long word = 0;
    for (int i = 0; i < key.length(); i++) {
      long bytes = key.charAt(i);
      int count = 1;
      if (bytes >= 0x80) {
        int codePoint = key.codePointAt(i);
        i += Character.charCount(codePoint) - 1;
        bytes = utf8(codePoint);
        count = Long.BYTES - Long.numberOfLeadingZeros(bytes) / 8;
      }
      int used = (int) length & 7;
      word |= bytes << (8 * used);
      length += count;
      if (used + count >= 8) {
        if ((length & 8) != 0) {
          firstHalf = word;
        } else {
          h1 = mixLow(h1, h2, firstHalf);
          h2 = mixHigh(h1, h2, word);
        }
        word = bytes >>> (8 * (8 - used));
      }
    }
    return (length & 8) != 0
        ? finish(h1, h2, firstHalf, word, length)
        : finish(h1, h2, word, 0, length);
  }

  /** The finaliser: a bijection in which every input bit affects every output bit. */
  static long avalanche(long word) {
    long mixed = (word ^ (word >>> 33)) * 0xff51afd7ed558ccdL;
    mixed = (mixed ^ (mixed >>> 33)) * 0xc4ceb9fe1a85ec53L;
    return mixed ^ (mixed >>> 33);
  }

  private static long mixLow(long h1, long h2, long word) {
    return (Long.rotateLeft(h1 ^ scrambleLow(word), 27) + h2) * 5 + 0x52dce729;
  }

  private static long mixHigh(long h1, long h2, long word) {
    return (Long.rotateLeft(h2 ^ scrambleHigh(word), 31) + h1) * 5 + 0x38495ab5;
  }

  /** Takes the bytes after the last whole block as two words, padded with zeros. */
  private static long finish(long h1, long h2, long low, long high, long length) {
    h1 ^= scrambleLow(signExtended(low)) ^ length;
    h2 ^= scrambleHigh(signExtended(high)) ^ length;
    h1 += h2;
    h2 += h1;
    long token = avalanche(h1) + avalanche(h2);
    return token == Long.MIN_VALUE ? Long.MAX_VALUE : token;
  }

  private static long partialWord(byte[] key, int offset, int length) {
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (key[offset + i] & 0xFFL) << (8 * i);
    }
    return word;
  }

  /** Cassandra's quirk: each byte with its top bit set inverts all the bytes above it. */
  private static long signExtended(long word) {
    long flips = (word & 0x8080808080808080L) << 1;
    flips ^= flips << 8;
    flips ^= flips << 16;
    flips ^= flips << 32;
    return word ^ (flips * 0xFF);
  }

  /** The bytes of a code point above ASCII, first byte lowest. Half a surrogate pair is "?". */
  private static long utf8(int codePoint) {
    if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
      return '?';
    }
    int count = codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
    long bytes = ((0xFF00 >> count) & 0xFF) | (codePoint >> (6 * (count - 1)));
    for (int i = 1; i < count; i++) {
      bytes |= (0x80L | ((codePoint >> (6 * (count - 1 - i))) & 0x3F)) << (8 * i);
    }
    return bytes;
  }

  private static long scrambleLow(long word) {
    return Long.rotateLeft(word * C1, 31) * C2;
  }

  private static long scrambleHigh(long word) {
    return Long.rotateLeft(word * C2, 33) * C1;
  }
}
