package io.ringstore.ring;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** One data centre for tests: random own tokens, and the extra ones of the last arrangement. */
final class Site {
  final List<RingNode> own = new ArrayList<>();
  List<RingNode> present = own;

  Site(int nodes, int racks, int vnodes, Random random) {
    for (int node = 0; node < nodes; node++) {
      own.add(
          new RingNode("node" + node, "dc", "rack" + node % racks, random.longs(vnodes).toArray()));
    }
  }

  Arrangement arrange(int rf) {
    return new Arrangement(own, present, rf);
  }

  void adopt(Arrangement arrangement) {
    long[][] extra = arrangement.extraTokens(token -> false);
    present = new ArrayList<>();
    for (RingNode node : own) {
      long[] all =
          LongStream.concat(LongStream.of(node.tokens()), LongStream.of(extra[present.size()]))
              .toArray();
      present.add(new RingNode(node.name(), node.dc(), node.rack(), all));
    }
  }

  int extraTokens() {
    return TokenRing.of(present).size() - TokenRing.of(own).size();
  }

  /** The replicas of any token on the present ring, as a cluster would place them. */
  LongFunction<int[]> replicas(int rf) {
    Placement placement = Placement.of(TokenRing.of(present), Map.of("dc", rf));
    return token -> placement.replicas(placement.ring().rangeOf(token));
  }
}
