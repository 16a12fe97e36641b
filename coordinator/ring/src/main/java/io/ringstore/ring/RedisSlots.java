package io.ringstore.ring;

import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Redis Cluster's 16,384 slots, each with a fixed place on the ring.
 *
 * <pre>token := slot * 2^50 + 2^49 + slot - 2^63</pre>
 *
 * <p>All keys of a slot have that one token, so no range can split a slot. It is near the middle of
 * the slot's share of the ring, and the low bits differ too. Tokens are part of every stored key
 * and must never change.
 */
public final class RedisSlots {
  public static final int COUNT = 16_384;

  private static final int WIDTH_BITS = 50;

  private static final int[] CRC_OF_BYTE = IntStream.range(0, 256).map(RedisSlots::crc).toArray();

  private RedisSlots() {}

  /**
   * The slot that Redis gives a key: CRC-16/XMODEM of its hash tag, or else of all of it. The tag
   * is what lies between the first "{" and the next "}", if anything does.
   */
  public static int slot(byte[] key) {
    int from = 0;
    int to = key.length;
    int open = indexOf(key, '{', 0);
    int close = indexOf(key, '}', open + 1);
    if (close < key.length && close > open + 1) {
      from = open + 1;
      to = close;
    }
    int crc = 0;
    for (int i = from; i < to; i++) {
      crc = (crc << 8) ^ CRC_OF_BYTE[((crc >>> 8) ^ key[i]) & 0xFF];
    }
    return crc & (COUNT - 1);
  }

  /** A slot's place on the ring. Later slots have greater tokens. */
  public static long token(int slot) {
    long middle = (2L * Objects.checkIndex(slot, COUNT) + 1) << (WIDTH_BITS - 1);
    return (middle + slot) ^ Long.MIN_VALUE;
  }

  private static int indexOf(byte[] key, char wanted, int from) {
    int at = from;
    while (at < key.length && key[at] != wanted) {
      at++;
    }
    return at;
  }

  private static int crc(int oneByte) {
    int crc = oneByte << 8;
    for (int bit = 0; bit < 8; bit++) {
      crc = (crc << 1) ^ ((crc & 0x8000) == 0 ? 0 : 0x1021);
    }
    return crc & 0xFFFF;
  }
}
