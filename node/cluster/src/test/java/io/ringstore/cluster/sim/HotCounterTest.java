package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.v1.Result;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HotCounterTest extends WithOrderedTable {
  private boolean adding = true;

  @Test
  void aReadGetsItsTurnAmongEndlessAdds() {
    IntStream.range(0, 400).forEach(adder -> add());
    cluster.timeline.runFor(100 * Timeline.MILLIS);

    Result read = cluster.call(1, OrderedClients.TABLE.call(9, READ).build());
    adding = false;

    assertThat(read.getGet().hasRow()).as("%s", read).isTrue();
  }

  private void add() {
    if (adding) {
      cluster.send(1, OrderedClients.TABLE.call(9, INCREMENT).build(), result -> add());
    }
  }
}
