package io.ringstore.ring;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A node's location and its tokens. Immutable. Rack names are local to a data centre. */
public final class RingNode {
  private final String name;
  private final String dc;
  private final String rack;
  private final long[] tokens;

  /** The tokens may come in any order. A node without tokens owns nothing. */
  public RingNode(String name, String dc, String rack, long[] tokens) {
    this.name = name;
    this.dc = dc;
    this.rack = rack;
    this.tokens = tokens.clone();
    Arrays.sort(this.tokens);
  }

  public String name() {
    return name;
  }

  public String dc() {
    return dc;
  }

  public String rack() {
    return rack;
  }

  /** A copy of the tokens, in ascending order. */
  public long[] tokens() {
    return tokens.clone();
  }

  /** The number of tokens. */
  public int vnodes() {
    return tokens.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RingNode node
        && name.equals(node.name)
        && dc.equals(node.dc)
        && rack.equals(node.rack)
        && Arrays.equals(tokens, node.tokens);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, dc, rack, Arrays.hashCode(tokens));
  }

  @Override
  public String toString() {
    return name + " (" + dc + "/" + rack + ", " + tokens.length + " tokens)";
  }
}
