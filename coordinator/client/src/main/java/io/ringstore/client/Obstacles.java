package io.ringstore.client;

import static java.util.Objects.requireNonNull;

import io.ringstore.model.failure.Failures;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Reason;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides when a request that cannot be sent should fail before its deadline, and says why. */
final class Obstacles {
  /** Long enough for an idle link's next ping to bring the time or the epoch. */
  private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(1_500);

  /** Long enough for a proxy's health checks to find that a node is dead, and choose another. */
  private static final long PROXY_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private Obstacles() {}

  /** Null while waiting may still help. */
  static @Nullable Failure find(
      Request<?> request, boolean prepared, Routes routes, Settings settings, long nowNanos) {
    List<Link> links = routes.candidates(request);
    if (links.isEmpty()) {
      return Failures.notApplied(
          Reason.INVALID_REQUEST,
          "none of the client's nodes is in its local data centre '%s'"
              .formatted(settings.localDatacenter()));
    }
    if (links.stream().allMatch(link -> link.failureSince(request.readyNanos) != null)) {
      if (!settings.tokenAware()
          && links.stream().anyMatch(Link::wasTurnedAway)
          && nowNanos - request.readyNanos < PROXY_PATIENCE_NANOS) {
        return null;
      }
      // A node's refusal of the token says more than another's being down.
      return links.stream()
          .map(link -> requireNonNull(link.failureSince(request.readyNanos)))
          .min(Comparator.comparing(failure -> failure.getReason() == Reason.NODE_UNAVAILABLE))
          .orElseThrow();
    }
    List<Link> up = links.stream().filter(link -> link.state() == Link.State.UP).toList();
    if (up.isEmpty() || nowNanos - request.readyNanos < PATIENCE_NANOS) {
      return null;
    }
    if (up.stream().allMatch(Link::isForeign)) {
      return Failures.notApplied(
          Reason.NODE_UNAVAILABLE, up.get(0).address() + " now belongs to another cluster");
    }
    if (up.stream().noneMatch(Link::isMember)) {
      return Failures.notApplied(
          Reason.NOT_INITIALIZED,
          up.get(0).address() + " is not in a cluster yet; run `ringstore cluster init`");
    }
    if (!prepared) {
      return Failures.notApplied(
          Reason.CLOCK_SKEW,
          "no node that answers trusts its clock; check the nodes' time service");
    }
    return null;
  }
}
