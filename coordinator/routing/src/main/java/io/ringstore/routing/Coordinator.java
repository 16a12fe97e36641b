package io.ringstore.routing;

import io.ringstore.model.failure.Failures;
import io.ringstore.model.key.Key;
import io.ringstore.routing.paxos.Proposer;
import io.ringstore.routing.peer.Budget;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.quorum.MissedWrites;
import io.ringstore.routing.quorum.Patience;
import io.ringstore.routing.time.ClusterClock;
import io.ringstore.v1.Call;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Takes clients' reads and writes on one event loop. Not thread-safe: that loop owns it. */
public final class Coordinator {
  private static final long LONGEST_NANOS = TimeUnit.MINUTES.toNanos(1);

  final Messenger messenger;
  final ClusterView view;
  final ClusterClock clock;
  final MissedWrites missedWrites;
  final Patience rowPatience = new Patience();
  final Patience pagePatience = new Patience();
  final RandomGenerator random;
  final Proposer proposer;
  final Crowds crowds;
  final Sampler sampler;
  private final List<Coordinator> siblings;
  private final Budget inFlight;
  private final long defaultTimeoutNanos;

  /** {@code siblings} is thread-safe, and holds the coordinators that take this node's clients. */
  public Coordinator(
      Messenger messenger,
      ClusterClock clock,
      MissedWrites missedWrites,
      Budget inFlight,
      Duration defaultTimeout,
      RandomGenerator random,
      List<Coordinator> siblings) {
    this.random = random;
    this.siblings = siblings;
    this.proposer = new Proposer(messenger, clock, missedWrites, random);
    this.crowds = new Crowds(messenger.loop(), inFlight);
    this.sampler = new Sampler(random);
    this.messenger = messenger;
    this.view = messenger.view();
    this.clock = clock;
    this.missedWrites = missedWrites;
    this.inFlight = inFlight;
    this.defaultTimeoutNanos = defaultTimeout.toNanos();
  }

  /** Gives {@code done} the call's result, once, on this loop, and possibly before returning. */
  public void handle(Call call, Consumer<Result> done) {
    Task task =
        switch (call.getRequestCase()) {
          case MUTATE -> new MutateTask(this, call.getMutate());
          case GET -> new GetTask(this, call.getGet(), 0);
          case QUERY -> new PageTask(this, PagePlan.of(call.getQuery()), 0);
          case SCAN -> new PageTask(this, PagePlan.of(call.getScan()), 0);
          case REQUEST_NOT_SET -> null;
        };
    if (task == null) {
      done.accept(
          refusal(
              call, Failures.notApplied(Reason.INVALID_REQUEST, "the call has no request set")));
      return;
    }
    long cost = Footprint.of(call);
    if (!inFlight.tryTake(cost)) {
      done.accept(
          refusal(
              call,
              Failures.notApplied(
                  Reason.OVERLOADED, "overloaded: this node has too many requests in flight")));
      return;
    }
    long asked = TimeUnit.MILLISECONDS.toNanos(Integer.toUnsignedLong(call.getTimeoutMillis()));
    long timeout =
        asked == 0
            ? defaultTimeoutNanos
            : Math.min(asked, Math.max(LONGEST_NANOS, defaultTimeoutNanos));
    long now = messenger.loop().nanoTime();
    task.cost = cost;
    task.start(
        now,
        now + timeout,
        result -> {
          inFlight.giveBack(cost);
          done.accept(result.setId(call.getId()).build());
        });
  }

  public Sampler sampler() {
    return sampler;
  }

  /** The one whose loop runs a partition's rounds, so that a node does not compete with itself. */
  Coordinator ownerOf(Key partition) {
    return siblings.get(Math.floorMod(partition.token(), siblings.size()));
  }

  /**
   * The result of a call that this node did not attempt. An earlier attempt may have applied it.
   */
  public static Result refusal(Call call, Failure failure) {
    return Result.newBuilder()
        .setId(call.getId())
        .setFailure(call.getMutate().getRetry() ? Failures.unknown(failure) : failure)
        .build();
  }
}
