package io.ringstore.ring;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Chooses tokens for new nodes. The same arguments give the same tokens on every JVM. */
public final class TokenAllocator {
  private TokenAllocator() {}

  /** Returns the newcomers, in the order given, with their tokens. */
  public static List<RingNode> allocate(List<RingNode> existing, List<Newcomer> newcomers, int rf) {
    List<RingNode> allocated = new ArrayList<>();
    for (Newcomer newcomer : newcomers) {
      long seed = Murmur3.token(newcomer.name().getBytes(StandardCharsets.UTF_8));
      long[] tokens = new long[newcomer.vnodes()];
      for (int i = 0; i < tokens.length; i++) {
        tokens[i] = Murmur3.avalanche(seed + i) | 1;
      }
      allocated.add(new RingNode(newcomer.name(), newcomer.dc(), newcomer.rack(), tokens));
    }
    return List.copyOf(allocated);
  }
}
