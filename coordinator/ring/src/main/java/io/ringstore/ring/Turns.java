package io.ringstore.ring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * The order in which newcomers get their tokens, which for founders is also the order on the ring.
 * Racks take turns, and so do the nodes within each, in a fresh random order every round: a node's
 * tokens are spread evenly, and yet it comes to share ranges with many peers.
 */
final class Turns {
  private Turns() {}

  /** The owner of each new token, as a node index. The first newcomer is {@code firstNode}. */
  static int[] of(List<Newcomer> newcomers, int firstNode, Random random) {
    Map<String, int[]> vnodesByRack = new LinkedHashMap<>();
    for (int i = 0; i < newcomers.size(); i++) {
      Newcomer newcomer = newcomers.get(i);
      int[] vnodes = vnodesByRack.get(newcomer.rack());
      if (vnodes == null) {
        vnodes = new int[newcomers.size()];
        vnodesByRack.put(newcomer.rack(), vnodes);
      }
      vnodes[i] = newcomer.vnodes();
    }
    List<int[]> turnsByRack = new ArrayList<>();
    int[] remaining = new int[vnodesByRack.size()];
    for (int[] vnodes : vnodesByRack.values()) {
      int[] turns = interleave(vnodes, random);
      remaining[turnsByRack.size()] = turns.length;
      turnsByRack.add(turns);
    }
    int[] turns = interleave(remaining, random);
    for (int i = 0; i < turns.length; i++) {
      int rack = turns[i];
      turns[i] = firstNode + turnsByRack.get(rack)[--remaining[rack]];
    }
    return turns;
  }

  /** A sequence that holds each index {@code counts[index]} times, once in each equal stretch. */
  private static int[] interleave(int[] counts, Random random) {
    int total = 0;
    for (int count : counts) {
      total += count;
    }
    // A turn's place in the high half, and its index in the low half.
    long[] keys = new long[total];
    int filled = 0;
    for (int index = 0; index < counts.length; index++) {
      for (int round = 0; round < counts[index]; round++) {
        long place = (long) ((round + random.nextDouble()) / counts[index] * Integer.MAX_VALUE);
        keys[filled++] = place << 32 | index;
      }
    }
    Arrays.sort(keys);
    int[] sequence = new int[total];
    for (int i = 0; i < total; i++) {
      sequence[i] = (int) keys[i];
    }
    return sequence;
  }
}
