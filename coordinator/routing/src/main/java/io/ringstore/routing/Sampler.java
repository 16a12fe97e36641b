package io.ringstore.routing;

import io.ringstore.model.key.Key;
import io.ringstore.peer.v1.HeatSample;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * An even sample of one loop's requests, at the cost of a random number each. That loop owns it.
 */
public final class Sampler {
  private static final int KEPT = 256;
  private static final int LONGEST_KEY_BYTES = Key.HEADER_BYTES + 256 + 3;

  /** Stands for some requests. A long key is cut down to its header. */
  public record Sample(Key partition, HeatSample.Kind kind, double requests) {}

  private final RandomGenerator random;
  private final Key[] partitions = new Key[KEPT];
  private final HeatSample.Kind[] kinds = new HeatSample.Kind[KEPT];
  private long seen;

  Sampler(RandomGenerator random) {
    this.random = random;
  }

  void note(Key partition, HeatSample.Kind kind) {
    long place = seen++ < KEPT ? seen - 1 : random.nextLong(seen);
    if (place < KEPT) {
      partitions[(int) place] =
          partition.bytes().length > LONGEST_KEY_BYTES
              ? Key.before(partition.table(), partition.token())
              : partition;
      kinds[(int) place] = kind;
    }
  }

  /** The samples since the last call. */
  public List<Sample> take() {
    int kept = (int) Math.min(seen, KEPT);
    double each = (double) seen / kept;
    seen = 0;
    return IntStream.range(0, kept)
        .mapToObj(i -> new Sample(partitions[i], kinds[i], each))
        .toList();
  }
}
