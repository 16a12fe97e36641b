package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.v1.Consistency;
import org.junit.jupiter.api.Test;

/** How soon a node is done without, and used again. The times are simulated. */
class PausesTest {
  private final SimCluster cluster = SimCluster.ofThree(SimCluster.NO_HEALING);

  @Test
  void aFrozenNodeFailsNothingAndIsUsedWithinASecondOfItsThaw() {
    cluster.write(1, Calls.put(0, 0, 0).setConsistency(Consistency.ALL));
    long thaw = cluster.timeline.nanos() + 10 * Timeline.SECONDS;
    cluster.node(2).pause(10 * Timeline.SECONDS);

    for (int i = 1; cluster.timeline.nanos() < thaw; i++) {
      long start = cluster.timeline.nanos();
      cluster.write(1, Calls.put(0, 0, i));
      assertThat(cluster.query(1, Calls.query(0))).containsExactly("0=" + i);
      assertThat(cluster.timeline.nanos() - start).isLessThan(200 * Timeline.MILLIS);
      cluster.timeline.runFor(50 * Timeline.MILLIS);
    }
    cluster.timeline.runFor(thaw + Timeline.SECONDS - cluster.timeline.nanos());

    assertEveryNodeUsesEveryOther();
  }

  @Test
  void aNodeThatWasDownForTenMinutesIsUsedWithinTwoSeconds() {
    cluster.stop(3);
    cluster.timeline.runFor(600 * Timeline.SECONDS);

    cluster.node(3).start();
    cluster.timeline.runFor(2 * Timeline.SECONDS);

    assertEveryNodeUsesEveryOther();
  }

  private void assertEveryNodeUsesEveryOther() {
    for (int node = 1; node <= 3; node++) {
      cluster.write(node, Calls.put(node, 0, 1).setConsistency(Consistency.ALL));
    }
  }
}
