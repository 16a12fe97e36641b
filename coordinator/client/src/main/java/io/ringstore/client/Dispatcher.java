package io.ringstore.client;

import com.google.common.collect.ImmutableList;
import io.netty.channel.EventLoop;
import io.ringstore.model.failure.Failures;
import io.ringstore.v1.Call;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.PipelineResponse;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Takes each request from its submission to its one outcome. All but {@link #submit} and {@link
 * #routes} runs on the event loop. Deadlines, pauses and silent nodes are handled by one periodic
 * tick, so that a request costs no timer.
 */
final class Dispatcher implements Link.Listener {
  static final Failure CLOSED =
      Failures.notApplied(Reason.NODE_UNAVAILABLE, "the client is closed");

  private final Settings settings;
  private final long timeoutNanos;
  private final EventLoop loop;
  private final Admission admission;
  private final Topology topology;
  private final StampClock clock = new StampClock();

  /** Requests that wait for a pause to end, for a node, or for the time. Oldest first. */
  private final ArrayDeque<Request<?>> waiting = new ArrayDeque<>();

  private long lastCall;
  private boolean closed;

  Dispatcher(Settings settings, EventLoop loop) {
    this.settings = settings;
    this.timeoutNanos = settings.timeout().toNanos();
    this.loop = loop;
    this.admission = new Admission(settings.maxInFlight(), settings.maxInFlightBytes());
    this.topology = new Topology(settings, loop, this, this::resumeWaiting);
  }

  void open() {
    topology.open();
    var unused =
        loop.scheduleWithFixedDelay(
            this::tick, Link.TICK_MILLIS, Link.TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  Routes routes() {
    return topology.routes();
  }

  <T> Request<T> submit(Request<T> request) {
    Failure refusal = admission.enter(request);
    if (refusal != null) {
      request.completeExceptionally(request.exception(refusal));
      return request;
    }
    try {
      // Even from the loop itself: its queue is what puts the stamps of all threads in call order.
      loop.execute(() -> start(request));
    } catch (RejectedExecutionException e) {
      fail(request, CLOSED);
    }
    return request;
  }

  void close() {
    closed = true;
    topology.close(CLOSED.getMessage());
    while (!waiting.isEmpty()) {
      fail(waiting.remove(), CLOSED);
    }
  }

  @Override
  public void onFrame(Link link, PipelineResponse frame, boolean resumed) {
    long now = System.nanoTime();
    boolean hadTime = clock.isSet();
    topology.onFrame(link, frame.getEpoch(), now);
    if (!link.isForeign()) {
      clock.observe(frame.getTimeMicros(), !frame.getTimeUnconfirmed(), now);
    }
    if (resumed || hadTime != clock.isSet()) {
      resumeWaiting();
    }
  }

  @Override
  public void onResult(Link link, Request<?> request, Result result) {
    if (request.settled || succeed(request, result) || result.getId() != request.currentCall) {
      return;
    }
    Failure failure =
        result.hasFailure()
            ? result.getFailure()
            : Failures.unknown(Reason.INTERNAL, link.address() + " sent a result of another kind");
    if (failure.getOutcome() != Outcome.NOT_APPLIED) {
      request.markInDoubt();
    }
    Reason reason = failure.getReason();
    request.failure = RetryPolicy.moreTelling(request.failure, failure);
    if (closed
        || request.attempts >= RetryPolicy.attemptsFor(reason)
        || (reason == Reason.STAMP_OUT_OF_RANGE && !request.correctStamp(clock))) {
      fail(request, request.failure);
      return;
    }
    long now = System.nanoTime();
    request.currentCall = 0;
    request.avoided = ImmutableList.<Link>builder().addAll(request.avoided).add(link).build();
    request.readyNanos = now + RetryPolicy.pauseNanos(reason, request.attempts);
    advance(request, now);
  }

  private void start(Request<?> request) {
    if (closed) {
      fail(request, CLOSED);
      return;
    }
    long now = System.nanoTime();
    request.deadlineNanos = now + timeoutNanos;
    request.readyNanos = now;
    advance(request, now);
  }

  /** Sends, fails or queues a request that has no current call. */
  private void advance(Request<?> request, long now) {
    if (request.settled || expire(request, now, null)) {
      return;
    }
    if (now - request.readyNanos < 0) {
      waiting.add(request);
      return;
    }
    Routes routes = topology.routes();
    boolean prepared = request.prepare(clock, now);
    Link link = prepared ? routes.choose(request) : null;
    if (link == null && prepared && !request.avoided.isEmpty()) {
      request.avoided = List.of();
      link = routes.choose(request);
    }
    if (link != null) {
      send(request, link, now);
      return;
    }
    Failure hopeless = Obstacles.find(request, prepared, routes, settings, now);
    if (hopeless == null) {
      waiting.add(request);
    } else {
      fail(request, RetryPolicy.moreTelling(request.failure, hopeless));
    }
  }

  private void send(Request<?> request, Link link, long now) {
    request.attempts++;
    request.currentCall = ++lastCall;
    Call.Builder call =
        Call.newBuilder()
            .setId(request.currentCall)
            .setTimeoutMillis(RetryPolicy.attemptMillis(request.deadlineNanos - now));
    request.fill(call);
    link.send(call.build(), request);
  }

  private void tick() {
    if (closed) {
      return;
    }
    long now = System.nanoTime();
    for (Link link : topology.routes().all()) {
      link.tick();
      for (Request<?> request : link.awaited()) {
        if (!expire(request, now, link) && link.state() == Link.State.SILENT) {
          overtake(request, now);
        }
      }
    }
    resumeWaiting();
  }

  /** Sends a second copy past a silent node. Whichever succeeds first is the answer. */
  private void overtake(Request<?> request, long now) {
    Link other = topology.routes().choose(request);
    if (other != null && request.attempts < RetryPolicy.MOST_ATTEMPTS) {
      request.markInDoubt();
      send(request, other, now);
    }
  }

  private void resumeWaiting() {
    long now = System.nanoTime();
    for (int left = waiting.size(); left > 0; left--) {
      advance(waiting.remove(), now);
    }
  }

  /** Ends a request that is past its deadline, or that its caller has cancelled. */
  private boolean expire(Request<?> request, long now, @Nullable Link sentTo) {
    if (now - request.deadlineNanos < 0 && !request.isDone()) {
      return false;
    }
    if (sentTo != null) {
      request.markInDoubt();
      fail(request, timeout(sentTo.address() + " did not answer"));
    } else {
      fail(request, Objects.requireNonNullElse(request.failure, timeout("no node answered")));
    }
    return true;
  }

  private Failure timeout(String what) {
    return Failures.notApplied(
        Reason.TIMEOUT, "%s within %,d ms".formatted(what, settings.timeout().toMillis()));
  }

  private <T> boolean succeed(Request<T> request, Result result) {
    T response = request.response(result);
    if (response == null) {
      return false;
    }
    settle(request);
    request.complete(response);
    return true;
  }

  private void fail(Request<?> request, Failure failure) {
    if (!request.settled) {
      settle(request);
      request.completeExceptionally(request.exception(failure));
    }
  }

  private void settle(Request<?> request) {
    request.settled = true;
    admission.leave(request.bytes);
  }
}
