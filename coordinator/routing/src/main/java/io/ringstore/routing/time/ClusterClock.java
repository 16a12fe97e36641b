package io.ringstore.routing.time;

import com.google.common.math.Quantiles;
import com.google.common.primitives.Longs;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.metadata.Metadata;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A node's hybrid logical clock, checked against its peers' wall clocks. Thread-safe.
 *
 * <p>A peer's clock is remembered as an offset from this node's monotonic clock, so a jump of the
 * local wall clock shows at once, without waiting for the next heartbeat.
 */
public final class ClusterClock {
  /** Half the clock bound, so that any two nodes that stamp are within the bound of each other. */
  private static final long IN_LINE_MICROS = Limits.CLOCK_BOUND_MICROS / 2;

  private static final long JUMP_MICROS = 10_000;
  private static final long KEEP_BETTER_MICROS = 30_000_000;
  private static final long FORGET_MICROS = 600_000_000;

  /** A peer's wall clock less the local monotonic one lay between {@code low} and {@code high}. */
  private record Sample(long low, long high, long takenAt) {}

  /** What was concluded while the local wall clock had {@code offset}; no correction if in line. */
  private record Judgement(long offset, boolean inLine, long correction, boolean witnessed) {}

  private final Clock clock;
  private final Map<Integer, Sample> samples = new TreeMap<>();
  private final AtomicLong latest = new AtomicLong();
  private volatile @Nullable Judgement judgement;

  public ClusterClock(Clock clock) {
    this.clock = clock;
  }

  /** Notes a peer's wall clock, which it read between the two local monotonic times. */
  public synchronized void sample(int peer, long wallMicros, long sentNanos, long receivedNanos) {
    Sample fresh =
        new Sample(
            wallMicros - receivedNanos / 1000, wallMicros - sentNanos / 1000, receivedNanos / 1000);
    Sample old = samples.get(peer);
    boolean oldIsBetter =
        old != null
            && fresh.low <= old.low
            && old.high <= fresh.high
            && fresh.takenAt - old.takenAt < KEEP_BETTER_MICROS;
    if (!oldIsBetter) {
      samples.put(peer, fresh);
      judgement = null;
    }
  }

  /** The local wall clock, uncorrected. */
  public long wallMicros() {
    return clock.wallMicros();
  }

  /** The wall clock if it is in line, and otherwise the time that the peers agree on. */
  public long now() {
    long wall = clock.wallMicros();
    return wall + judge(wall).correction;
  }

  /** The wall clock if it may be used to stamp, expire and purge, and otherwise 0. */
  public long trustedNow() {
    long wall = clock.wallMicros();
    return trusted(wall, judge(wall));
  }

  /** The same, but also 0 while no peer has vouched for it, unless the cluster has no other. */
  public long confirmedNow(Metadata metadata) {
    long wall = clock.wallMicros();
    Judgement judged = judge(wall);
    return judged.witnessed || metadata.storageMembers().size() == 1 ? trusted(wall, judged) : 0;
  }

  private long trusted(long wall, Judgement judged) {
    // A clock that was set back would order new writes before old ones.
    return judged.inLine && latest.get() - wall <= 2 * Limits.CLOCK_BOUND_MICROS ? wall : 0;
  }

  /** Whether any peer's clock is known. Without one, a wrong clock looks as good as a right one. */
  public boolean hasWitness() {
    return judge(clock.wallMicros()).witnessed;
  }

  /**
   * How far the wall clock is ahead of the median of all known clocks, itself included. What the
   * delay of a heartbeat could explain does not count.
   */
  public synchronized double offsetMicros() {
    long offset = clock.wallMicros() - clock.nanoTime() / 1000;
    LongStream leads =
        samples.values().stream()
            .mapToLong(peer -> offset - Longs.constrainToRange(offset, peer.low, peer.high));
    return Quantiles.median().compute(LongStream.concat(LongStream.of(0), leads).toArray());
  }

  /** A stamp above all that this clock has given out or observed. */
  public long stamp(long now) {
    return latest.accumulateAndGet(now, (last, wall) -> Math.max(last + 1, wall));
  }

  /** Keeps later stamps above {@code micros}, unless that is too far ahead to be believed. */
  public void observe(long micros, long now) {
    if (micros > latest.get() && micros - now <= Limits.CLOCK_BOUND_MICROS) {
      latest.accumulateAndGet(micros, Math::max);
    }
  }

  /** The time from which clients derive their stamps, given a trusted {@code now}; 0 for 0. */
  public long clientTime(long now) {
    return now == 0 ? 0 : Math.max(now, latest.get());
  }

  private Judgement judge(long wall) {
    long offset = wall - clock.nanoTime() / 1000;
    Judgement known = judgement;
    return known != null && Math.abs(offset - known.offset) < JUMP_MICROS ? known : judgeAgain();
  }

  private synchronized Judgement judgeAgain() {
    // The thread may be held up between the readings, which must not pass for a wrong clock.
    long before = clock.nanoTime() / 1000;
    long wall = clock.wallMicros();
    long after = clock.nanoTime() / 1000;
    long offset = wall - after;
    samples.values().removeIf(sample -> after - sample.takenAt > FORGET_MICROS);
    long agreeing =
        samples.values().stream()
            .filter(
                peer ->
                    wall - before >= peer.low - IN_LINE_MICROS
                        && offset <= peer.high + IN_LINE_MICROS)
            .count();
    boolean inLine = 2 * (agreeing + 1) > samples.size() + 1;
    long[] offsets =
        LongStream.concat(LongStream.of(offset), samples.values().stream().mapToLong(Sample::low))
            .sorted()
            .toArray();
    // Of two middle clocks the earlier, since expiring late is the lesser harm.
    Judgement fresh =
        new Judgement(
            offset,
            inLine,
            inLine ? 0 : offsets[(offsets.length - 1) / 2] - offset,
            !samples.isEmpty());
    judgement = fresh;
    return fresh;
  }
}
