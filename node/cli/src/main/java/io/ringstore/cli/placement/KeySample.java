package io.ringstore.cli.placement;

import io.ringstore.ring.EnvoyRing;
import io.ringstore.ring.Murmur3;
import io.ringstore.ring.RedisSlots;
import java.util.Arrays;

/**
 * The distinct keys of a stream, in fixed memory. If there are too many, it keeps those whose XXH64
 * ends in enough zero bits: a fair sample, and the same one whatever the order or the repeats. Keys
 * are told apart by that hash too.
 */
final class KeySample {
  /** All that any scheme wants to know of a key. */
  record HashedKey(long token, int slot, long envoyHash) {}

  private final long[] tokens;
  private final short[] slots;
  private final long[] hashes;

  /** Open addressing: a position in the arrays above plus one, or 0 where it is free. */
  private final int[] index;

  private int size;
  private long oneIn = 1;
  private long offered;

  KeySample(int capacity) {
    tokens = new long[capacity];
    slots = new short[capacity];
    hashes = new long[capacity];
    index = new int[Integer.highestOneBit(capacity) * 4];
  }

  void add(byte[] key) {
    offered++;
    long hash = EnvoyRing.hash(key);
    while (isSampled(hash) && index[place(hash)] == 0) {
      if (size == hashes.length) {
        halve();
      } else {
        put(Murmur3.token(key), (short) RedisSlots.slot(key), hash);
      }
    }
  }

  int size() {
    return size;
  }

  HashedKey get(int position) {
    return new HashedKey(tokens[position], slots[position], hashes[position]);
  }

  /** Of how many distinct keys it keeps one: 1 if it has them all. */
  long oneIn() {
    return oneIn;
  }

  /** How many keys came, repeats included. */
  long offered() {
    return offered;
  }

  private boolean isSampled(long hash) {
    return (hash & (oneIn - 1)) == 0;
  }

  /** Where in the index a hash is, or would go. */
  private int place(long hash) {
    int mask = index.length - 1;
    int place = (int) (hash >>> 32) & mask;
    while (index[place] != 0 && hashes[index[place] - 1] != hash) {
      place = (place + 1) & mask;
    }
    return place;
  }

  private void put(long token, short slot, long hash) {
    tokens[size] = token;
    slots[size] = slot;
    hashes[size] = hash;
    index[place(hash)] = ++size;
  }

  private void halve() {
    oneIn *= 2;
    int held = size;
    size = 0;
    Arrays.fill(index, 0);
    for (int position = 0; position < held; position++) {
      if (isSampled(hashes[position])) {
        put(tokens[position], slots[position], hashes[position]);
      }
    }
  }
}
