package io.ringstore.cluster.repair;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.ringstore.model.metadata.Ranges;
import io.ringstore.peer.v1.Digests;
import io.ringstore.storage.Segments;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Finds the differing segments of some ranges for a quarter of the bytes of their digests.
 *
 * <p>One side sends the low 16 bits of each segment's digest. The other names the segments in which
 * those differ, and gives the sum of its whole digests of the rest. If that sum differs too, 16
 * bits were too few, and the whole range counts as differing. So nothing is missed that whole
 * digests would show.
 */
final class Sketches {
  private final Ranges cuts;
  private final int[] ranges;
  private final long[][] digests;

  /** Takes the digests as they are now. */
  Sketches(Ranges cuts, int[] ranges, IntFunction<long[]> segmentDigests) {
    this.cuts = cuts;
    this.ranges = ranges;
    this.digests = Arrays.stream(ranges).mapToObj(segmentDigests).toArray(long[][]::new);
  }

  ByteString toBytes() {
    ByteBuffer bytes = ByteBuffer.allocate(ranges.length * Segments.PER_RANGE * Short.BYTES);
    Arrays.stream(digests).flatMapToLong(Arrays::stream).forEach(d -> bytes.putShort((short) d));
    return UnsafeByteOperations.unsafeWrap(bytes.flip());
  }

  /** Adds to {@code reply} how these differ from a peer's {@link #toBytes}. */
  void answer(ByteString theirs, Digests.Builder reply) {
    ByteBuffer sketches = theirs.asReadOnlyByteBuffer();
    for (long[] range : digests) {
      int differing = 0;
      for (int index = 0; index < range.length; index++) {
        differing |= sketches.getShort() != (short) range[index] ? 1 << index : 0;
      }
      reply.addDiffering(differing).addDigests(sumOutside(range, differing));
    }
  }

  /** The segments that differ by a peer's {@link #answer}, ascending. */
  List<Integer> differing(Digests reply) {
    List<Integer> segments = new ArrayList<>();
    for (int i = 0; i < ranges.length; i++) {
      int named = reply.getDiffering(i);
      boolean complete = sumOutside(digests[i], named) == reply.getDigests(i);
      for (int index = 0; index < Segments.PER_RANGE; index++) {
        if (complete
            ? (named & 1 << index) != 0
            : cuts.get(ranges[i]).part(index, Segments.PER_RANGE) != null) {
          segments.add(Segments.of(ranges[i], index));
        }
      }
    }
    return segments;
  }

  private static long sumOutside(long[] range, int segments) {
    long sum = 0;
    for (int index = 0; index < range.length; index++) {
      sum += (segments & 1 << index) == 0 ? range[index] : 0;
    }
    return sum;
  }
}
