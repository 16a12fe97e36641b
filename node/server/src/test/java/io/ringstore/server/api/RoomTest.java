package io.ringstore.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import io.ringstore.v1.Row;
import io.ringstore.v1.RowPage;
import io.ringstore.v1.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RoomTest {
  private static final long MIB = 1 << 20;

  private long now;
  private final Room room = new Room(10 * MIB, Duration.ofSeconds(5), () -> now);
  private final List<String> evicted = new ArrayList<>();

  @Test
  void smallCallsPassWhenLargeOnesHaveFilledIt() {
    Room.Share large = holding("large", 10 * MIB);
    Room.Share other = holding("other", 0);

    assertThat(large.fits(1)).isFalse();
    assertThat(other.fits(MIB)).isFalse();
    assertThat(other.fits(100)).isTrue();
    large.add(5 * MIB);
    assertThat(other.fits(100)).isFalse();
  }

  @Test
  void theSlowAreEvictedOnlyOnceRoomIsShort() {
    Room.Share stalled = holding("stalled", 3 * MIB);
    Room.Share trickling = holding("trickling", 3 * MIB);
    Room.Share busy = holding("busy", 3 * MIB);
    Room.Share idle = holding("idle", MIB);
    idle.clear();
    for (int second = 0; second < 60; second++) {
      now += TimeUnit.SECONDS.toNanos(1);
      trickling.remove(1);
      busy.add(MIB);
      busy.remove(MIB);
      assertThat(idle.fits(MIB)).isTrue();
    }
    assertThat(evicted).isEmpty();

    idle.add(2 * MIB);
    assertThat(idle.fits(1)).isFalse();
    stalled.add(MIB);
    trickling.remove(MIB);

    assertThat(evicted).containsExactlyInAnyOrder("stalled", "trickling");
    assertThat(room.used()).isEqualTo(5 * MIB);
  }

  @Test
  void whatCannotBeRefusedEvictsItsCallAtTwiceTheLimit() {
    holding("first", 19 * MIB);
    holding("second", MIB);
    holding("third", MIB);

    assertThat(evicted).containsExactly("third");
    assertThat(room.used()).isEqualTo(20 * MIB);
  }

  @Test
  void aBacklogCountsObjectsAndGivesAllBack() {
    Backlog backlog = new Backlog(holding("pipeline", 0), reason -> {});
    Row row =
        Row.newBuilder()
            .addAllValues(Collections.nCopies(100, Value.newBuilder().setIntValue(1).build()))
            .build();
    Result page =
        Result.newBuilder()
            .setId(7)
            .setPage(RowPage.newBuilder().addAllRows(Collections.nCopies(100, row)))
            .build();

    List<Result> kept = Stream.generate(() -> backlog.keep(page)).limit(100).toList();

    assertThat(100L * page.getSerializedSize()).isLessThan(5 * MIB);
    assertThat(kept.get(0)).isEqualTo(page);
    assertThat(kept.get(99).getId()).isEqualTo(7);
    assertThat(kept.get(99).getFailure().getReason()).isEqualTo(Reason.OVERLOADED);
    kept.forEach(result -> backlog.release(List.of(result)));
    assertThat(room.used()).isZero();
  }

  @CanIgnoreReturnValue
  private Room.Share holding(String name, long bytes) {
    Room.Share share = room.newShare(() -> evicted.add(name));
    share.add(bytes);
    return share;
  }
}
