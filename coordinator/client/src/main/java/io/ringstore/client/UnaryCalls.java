package io.ringstore.client;

import io.grpc.Attributes;
import io.grpc.CallOptions;
import io.grpc.ClientStreamTracer;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.stub.ClientCalls;
import io.netty.util.concurrent.EventExecutor;
import io.ringstore.model.failure.Failures;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes schema and admin calls on the caller's thread. It tries each node at most once, contact
 * points first, and needs neither a cluster nor its metadata.
 */
final class UnaryCalls {
  private static final long POLL_MILLIS = 5;
  private static final Set<Reason> FAULTS_OF_ONE_NODE =
      Set.of(
          Reason.NODE_UNAVAILABLE,
          Reason.NOT_INITIALIZED,
          Reason.OVERLOADED,
          Reason.UNAUTHENTICATED);

  /** What a call does, and so whether it may be repeated when its outcome is unknown. */
  enum Effect {
    READ,
    REPEATABLE_CHANGE,
    CHANGE
  }

  private final EventExecutor loop;
  private final Supplier<Routes> routes;
  private final Duration timeout;

  UnaryCalls(EventExecutor loop, Supplier<Routes> routes, Duration timeout) {
    this.loop = loop;
    this.routes = routes;
    this.timeout = timeout;
  }

  <Q, R> R call(MethodDescriptor<Q, R> method, Q request, Effect effect) {
    LoopFuture.checkMayBlock(loop);
    try {
      return callInTurn(method, request, effect);
    } catch (InterruptedException e) {
      throw LoopFuture.interrupted();
    }
  }

  private <Q, R> R callInTurn(MethodDescriptor<Q, R> method, Q request, Effect effect)
      throws InterruptedException {
    Deadline deadline = Deadline.after(timeout.toNanos(), TimeUnit.NANOSECONDS);
    List<Link> tried = new ArrayList<>();
    Failure failure = null;
    boolean inDoubt = false;
    for (Link link; (link = next(tried, deadline)) != null; ) {
      tried.add(link);
      Departure departure = new Departure();
      CallOptions options =
          CallOptions.DEFAULT.withDeadline(deadline).withStreamTracerFactory(departure);
      Future<R> answer =
          ClientCalls.futureUnaryCall(link.channel().newCall(method, options), request);
      Failure last;
      try {
        return await(answer, link, tried, effect);
      } catch (ExecutionException e) {
        last = Link.describe(link.address(), e);
      } catch (TimeoutException e) {
        last = Failures.unknown(Reason.NODE_UNAVAILABLE, link.address() + " does not answer");
      } finally {
        answer.cancel(false);
      }
      failure = RetryPolicy.moreTelling(failure, last);
      inDoubt |=
          effect != Effect.READ && departure.happened && last.getOutcome() != Outcome.NOT_APPLIED;
      if (!FAULTS_OF_ONE_NODE.contains(last.getReason()) || (inDoubt && effect == Effect.CHANGE)) {
        break;
      }
    }
    if (failure == null) {
      failure =
          loop.isShuttingDown()
              ? Dispatcher.CLOSED
              : Failures.notApplied(
                  Reason.TIMEOUT, "no node answered within %,d ms".formatted(timeout.toMillis()));
    }
    Outcome outcome = inDoubt ? Outcome.OUTCOME_UNKNOWN : Outcome.NOT_APPLIED;
    throw new RingstoreException(failure.toBuilder().setOutcome(outcome).build());
  }

  /** Times out if the node falls silent and another can safely be asked. */
  private <R> R await(Future<R> answer, Link link, List<Link> tried, Effect effect)
      throws InterruptedException, ExecutionException, TimeoutException {
    while (true) {
      try {
        return answer.get(Link.TICK_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        if (effect != Effect.CHANGE
            && link.state() != Link.State.UP
            && untried(tried).stream().anyMatch(other -> other.state() == Link.State.UP)) {
          throw e;
        }
      }
    }
  }

  /**
   * The first node that is up. One that is still connecting is waited for: briefly if another is
   * up, and until the deadline if none is. Nodes that seem down come last, as they may be back.
   */
  private @Nullable Link next(List<Link> tried, Deadline deadline) throws InterruptedException {
    while (!deadline.isExpired() && !loop.isShuttingDown()) {
      List<Link> links = untried(tried);
      if (links.stream().allMatch(link -> link.state() == Link.State.DOWN)) {
        return links.isEmpty() ? null : links.get(0);
      }
      for (Link link : links) {
        Link.State state = link.state();
        if (state == Link.State.UP) {
          return link;
        } else if (state == Link.State.NEW) {
          break;
        }
      }
      Thread.sleep(POLL_MILLIS);
    }
    return null;
  }

  private List<Link> untried(List<Link> tried) {
    return routes.get().all().stream()
        .filter(link -> !tried.contains(link) && !link.isForeign())
        .toList();
  }

  /** Notes whether a call got as far as a connection. If not, no node has seen it. */
  private static final class Departure extends ClientStreamTracer.Factory {
    volatile boolean happened;

    @Override
    public ClientStreamTracer newClientStreamTracer(
        ClientStreamTracer.StreamInfo info, Metadata headers) {
      return new ClientStreamTracer() {
        @Override
        public void streamCreated(Attributes transport, Metadata sentHeaders) {
          happened = true;
        }
      };
    }
  }
}
