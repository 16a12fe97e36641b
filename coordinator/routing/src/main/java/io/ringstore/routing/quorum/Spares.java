package io.ringstore.routing.quorum;

import static java.util.Objects.requireNonNull;

import io.ringstore.peer.v1.Request;
import io.ringstore.routing.peer.Messenger;
import org.jspecify.annotations.Nullable;

/**
 * The replicas that a round does not need as long as the nearest ones do their part. They get its
 * request once one of those fails or is slow. Not thread-safe: its round owns it.
 */
final class Spares {
  private final Messenger messenger;
  private final Quorum quorum;
  private final Request request;
  private final @Nullable Patience patience;
  private final long startNanos;
  private long left;

  /** With no {@code patience}, none is held back. */
  Spares(Messenger messenger, Quorum quorum, Request request, @Nullable Patience patience) {
    this.messenger = messenger;
    this.quorum = quorum;
    this.request = request;
    this.patience = patience;
    this.startNanos = patience == null ? 0 : messenger.loop().nanoTime();
  }

  /** Sends to as few of {@code alive} as will do, and gives those. */
  long start(long alive) {
    long first = patience == null ? alive : quorum.fewest(alive, messenger);
    left = alive & ~first;
    return send(first);
  }

  /** Sends to those that were held back, and gives them. */
  long release() {
    long released = left;
    left = 0;
    return send(released);
  }

  /** The same, if {@code awaited} have taken too long. */
  long releaseIfSlow(long awaited, long nowNanos) {
    if (left == 0 || nowNanos - startNanos < requireNonNull(patience).nanos()) {
      return 0;
    }
    for (long slow = awaited; slow != 0; slow &= slow - 1) {
      messenger.noteSlow(quorum.member(Long.numberOfTrailingZeros(slow)));
    }
    return release();
  }

  /** The round has met its level. */
  void dismiss() {
    left = 0;
    if (patience != null) {
      patience.record(messenger.loop().nanoTime() - startNanos);
    }
  }

  private long send(long replicas) {
    for (long rest = replicas; rest != 0; rest &= rest - 1) {
      messenger.send(quorum.member(Long.numberOfTrailingZeros(rest)), request);
    }
    return replicas;
  }
}
