package io.ringstore.server.runtime;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.cluster.Lane;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.routing.Coordinator;
import io.ringstore.v1.Call;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A node as its gRPC services see it: first waiting for a cluster, then a member. Thread-safe. */
public final class Presence {
  /** Long enough for a client to hear that it should go elsewhere, and for replies to leave. */
  private static final Duration QUIET = Duration.ofMillis(200);

  private static final Duration POLL = Duration.ofMillis(5);

  private final List<NettyLoop> loops;
  private volatile boolean draining;
  private volatile @Nullable ClusterNode node;
  private volatile Map<NettyLoop, Lane> lanes = Map.of();

  public Presence(List<NettyLoop> loops) {
    this.loops = loops;
  }

  public void becomeMember(ClusterNode member, Function<NettyLoop, Lane> laneFor) {
    lanes = loops.stream().collect(Collectors.toUnmodifiableMap(loop -> loop, laneFor));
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
    return lanes.get(loop);
  }

  /** Takes a client's call, on {@code loop}. */
  public void coordinate(NettyLoop loop, Call call, Consumer<Result> done) {
    Lane lane = laneOf(loop);
    if (lane == null) {
      done.accept(Coordinator.refusal(call, notInitialized()));
    } else {
      lane.coordinate(call, done);
    }
  }

  /** Whether the node is about to stop, so that pipelines take no more calls. */
  public boolean isDraining() {
    return draining;
  }

  /** Blocks until no request has been in flight for a moment, or for about {@code limit}. */
  public void drain(Duration limit) {
    draining = true;
    ClusterNode member = node;
    Stopwatch all = Stopwatch.createStarted();
    Stopwatch quiet = Stopwatch.createStarted();
    while (member != null
        && quiet.elapsed().compareTo(QUIET) < 0
        && all.elapsed().compareTo(limit.plus(QUIET)) < 0) {
      Uninterruptibles.sleepUninterruptibly(POLL);
      if (member.bytesInFlight() > 0) {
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
