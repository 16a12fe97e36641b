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
      h1 ^= scrambleLow((long) WORDS.get(key, block));
      h1 = (Long.rotateLeft(h1, 27) + h2) * 5 + 0x52dce729;
      h2 ^= scrambleHigh((long) WORDS.get(key, block + 8));
      h2 = (Long.rotateLeft(h2, 31) + h1) * 5 + 0x38495ab5;
    }
    int rest = length & 15;
    h1 ^= scrambleLow(signExtendedWord(key, tail, Math.min(rest, 8))) ^ length;
    h2 ^= scrambleHigh(signExtendedWord(key, tail + 8, rest - 8)) ^ length;
    h1 += h2;
    h2 += h1;
    long token = avalanche(h1) + avalanche(h2);
    return token == Long.MIN_VALUE ? Long.MAX_VALUE : token;
  }

  /** The finaliser: a bijection in which every input bit affects every output bit. */
  static long avalanche(long word) {
    long mixed = (word ^ (word >>> 33)) * 0xff51afd7ed558ccdL;
    mixed = (mixed ^ (mixed >>> 33)) * 0xc4ceb9fe1a85ec53L;
    return mixed ^ (mixed >>> 33);
  }

  private static long signExtendedWord(byte[] key, int offset, int length) {
    long word = 0;
    for (int i = 0; i < length; i++) {
      word ^= (long) key[offset + i] << (8 * i);
    }
    return word;
  }

  private static long scrambleLow(long word) {
    return Long.rotateLeft(word * C1, 31) * C2;
  }

  private static long scrambleHigh(long word) {
    return Long.rotateLeft(word * C2, 33) * C1;
  }
}
