package io.ringstore.cli.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected slots are those that redis-cli 7.0.15 left on a real cluster. */
class RedisShardsTest {
  @Test
  void aNewClusterHasOneRunForEachNode() {
    assertThat(runs(RedisShards.create(3))).containsExactly("0:0", "5461:1", "10923:2");
    assertThat(runs(RedisShards.create(5)))
        .containsExactly("0:0", "3277:1", "6554:2", "9830:3", "13107:4");
  }

  @Test
  void aNewNodeTakesTheLowestSlotsOfTheOthers() {
    assertThat(runs(after(new Change(3, 1, 0))))
        .containsExactly("0:3", "1365:0", "5461:3", "6827:1", "10923:3", "12288:2");
  }

  @Test
  void theSlotsOfLeavingNodesEvenOutTheRest() {
    int[] owners = after(new Change(5, 0, 2));

    assertThat(
            IntStream.range(0, 3).mapToLong(n -> Arrays.stream(owners).filter(o -> o == n).count()))
        .containsExactly(5462L, 5461L, 5461L);
  }

  @ParameterizedTest
  @CsvSource({"1,0,0", "1,1,1", "7,3,2", "999,1,0", "1000,0,1", "1000,0,999", "950,50,950"})
  void exactlyThePresentNodesHaveSlots(int nodes, int added, int removed) {
    Change change = new Change(nodes, added, removed);

    assertThat(Arrays.stream(after(change)).distinct().sorted().boxed().toList())
        .isEqualTo(change.after());
  }

  private static int[] after(Change change) {
    return RedisShards.rebalance(RedisShards.create(change.nodes()), change);
  }

  /** The first slot and the node of each run. */
  private static List<String> runs(int[] owners) {
    return IntStream.range(0, owners.length)
        .filter(slot -> slot == 0 || owners[slot] != owners[slot - 1])
        .mapToObj(slot -> slot + ":" + owners[slot])
        .toList();
  }
}
