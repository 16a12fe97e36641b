package io.ringstore.server.runtime;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.cluster.Lane;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.routing.Coordinator;
import io.ringstore.server.metrics.RequestCounts;
import io.ringstore.v1.Call;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A node as its gRPC services see it: first waiting for a cluster, then a member. Thread-safe. */
public final class Presence {
  /** Long enough for a client to hear that it should go elsewhere, and for replies to leave. */
  private static final Duration QUIET = Duration.ofMillis(200);

  private static final Duration POLL = Duration.ofMillis(5);

  /** What one event loop works with. */
  private record Station(Lane lane, RequestCounts.Recorder recorder) {}

  private final List<NettyLoop> loops;
  private final RequestCounts requests;
  private volatile boolean draining;
  private volatile @Nullable ClusterNode node;
  private volatile Map<NettyLoop, Station> stations = Map.of();

  public Presence(List<NettyLoop> loops, Duration slowRequest) {
    this.loops = loops;
    this.requests = new RequestCounts(slowRequest);
  }

  public void becomeMember(ClusterNode member, Function<NettyLoop, Lane> laneFor) {
    stations =
        loops.stream()
            .collect(
                Collectors.toUnmodifiableMap(
                    loop -> loop,
                    loop -> new Station(laneFor.apply(loop), requests.newRecorder(member))));
    node = member;
  }

  public @Nullable ClusterNode find() {
    return node;
  }

  /** The member, or a {@link Refusal}. */
  public ClusterNode require() {
    ClusterNode member = node;
    if (member == null) {
      throw new Refusal(notInitialized());
    }
    return member;
  }

  /** The loop that the caller runs on, as every gRPC handler does. */
  public NettyLoop currentLoop() {
    for (NettyLoop loop : loops) {
      if (loop.netty().inEventLoop()) {
        return loop;
      }
    }
    throw new IllegalStateException("not on an event loop");
  }

  /** Null until the node is a member. */
  public @Nullable Lane laneOf(NettyLoop loop) {
    Station station = stations.get(loop);
    return station == null ? null : station.lane;
  }

  /** Takes a client's call, on {@code loop}. */
  public void coordinate(NettyLoop loop, Call call, Consumer<Result> done) {
    Station station = stations.get(loop);
    if (station == null) {
      countRefusal(Reason.NOT_INITIALIZED);
      done.accept(Coordinator.refusal(call, notInitialized()));
      return;
    }
    long start = System.nanoTime();
    station.lane.coordinate(
        call,
        result -> {
          station.recorder.record(call, result, System.nanoTime() - start);
          done.accept(result);
        });
  }

  /** Counts a client's request that was refused before it came to {@link #coordinate}. */
  public void countRefusal(Reason reason) {
    requests.countFailure(reason);
  }

  public RequestCounts requests() {
    return requests;
  }

  /** Whether clients should be sent here. It does not depend on other nodes being up. */
  public boolean isReady() {
    ClusterNode member = node;
    return member != null && member.isServing() && !draining && !member.store().hasFailed();
  }

  /** Whether the node is about to stop, so that pipelines take no more calls. */
  public boolean isDraining() {
    return draining;
  }

  /**
   * Blocks until, for a moment, no request has been in flight and {@code busy} has been false, or
   * for about {@code limit}.
   */
  public void drain(Duration limit, BooleanSupplier busy) {
    draining = true;
    ClusterNode member = node;
    Stopwatch all = Stopwatch.createStarted();
    Stopwatch quiet = Stopwatch.createStarted();
    while (member != null
        && quiet.elapsed().compareTo(QUIET) < 0
        && all.elapsed().compareTo(limit.plus(QUIET)) < 0) {
      Uninterruptibles.sleepUninterruptibly(POLL);
      if (member.bytesInFlight() > 0 || busy.getAsBoolean()) {
        quiet.reset().start();
      }
    }
  }

  private static Failure notInitialized() {
    return Failures.notApplied(
        Reason.NOT_INITIALIZED,
        "this node is not in a cluster yet; found one with: ringstore cluster init");
  }
}
