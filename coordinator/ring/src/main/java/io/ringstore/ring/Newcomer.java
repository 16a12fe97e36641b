package io.ringstore.ring;

/** A node that needs tokens. Its share of the data is in proportion to {@code vnodes}. */
public record Newcomer(String name, String dc, String rack, int vnodes) {
  public Newcomer {
    if (vnodes < 1) {
      throw new IllegalArgumentException(name + " needs at least one vnode, not " + vnodes);
    }
  }

  RingNode withTokens(long[] tokens) {
    return new RingNode(name, dc, rack, tokens);
  }
}
