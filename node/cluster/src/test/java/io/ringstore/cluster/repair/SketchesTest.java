package io.ringstore.cluster.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Ranges;
import io.ringstore.peer.v1.Digests;
import io.ringstore.storage.Segments;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.Member;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SketchesTest {
  private static final Ranges CUTS =
      Metadata.of(
              Cluster.newBuilder()
                  .addMembers(Member.newBuilder().setNumber(1).addTokens(0).addTokens(3))
                  .build())
          .ranges();

  /** Range 1 has three tokens, and so three segments. */
  private static final int[] RANGES = {0, 1};

  @Test
  void namesOnlyTheSegmentsThatDiffer() {
    assertThat(differing(0, 5, 0)).isEmpty();
    assertThat(differing(0, 5, 1)).containsExactly(5);
    assertThat(differing(0, 31, -1)).containsExactly(31);
    assertThat(differing(1, 2, 7)).containsExactly(34);
  }

  @Test
  void aDifferenceBeyondTheSketchIsStillFound() {
    assertThat(differing(0, 5, 1L << 40)).hasSize(Segments.PER_RANGE).contains(5);
    assertThat(differing(1, 2, 1L << 16)).containsExactly(32, 33, 34);
  }

  private static List<Integer> differing(int range, int index, long by) {
    Sketches mine = new Sketches(CUTS, RANGES, SketchesTest::digests);
    Sketches theirs =
        new Sketches(
            CUTS,
            RANGES,
            each -> {
              long[] digests = digests(each);
              digests[index] += each == range ? by : 0;
              return digests;
            });
    Digests.Builder reply = Digests.newBuilder();
    theirs.answer(mine.toBytes(), reply);
    return mine.differing(reply.build());
  }

  private static long[] digests(int range) {
    return new SplittableRandom(range).longs(Segments.PER_RANGE).toArray();
  }
}
