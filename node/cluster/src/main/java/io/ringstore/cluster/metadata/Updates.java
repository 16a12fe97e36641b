package io.ringstore.cluster.metadata;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.cluster.member.Background;
import io.ringstore.cluster.member.Membership;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.FetchMetadata;
import io.ringstore.peer.v1.MetadataUpdate;
import io.ringstore.peer.v1.Request;
import io.ringstore.routing.peer.Messenger;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes committed metadata between nodes. The whole value is as large as the ring, so a node that
 * lacks only the last change gets its command, and runs it as a voter would. Thread-safe.
 */
public final class Updates {
  private static final Logger log = LoggerFactory.getLogger(Updates.class);
  private static final Duration FETCH_TIMEOUT = Duration.ofSeconds(2);
  private static final long AFTER_FAILURE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Messenger control;
  private final Membership membership;
  private final AtomicBoolean fetching = new AtomicBoolean();
  private volatile MetadataUpdate lastCommand = MetadataUpdate.getDefaultInstance();

  public Updates(Messenger control, Membership membership) {
    this.control = control;
    this.membership = membership;
  }

  static MetadataUpdate whole(ClusterState state) {
    return MetadataUpdate.newBuilder()
        .setEpoch(state.getCluster().getEpoch())
        .setState(state)
        .build();
  }

  public MetadataUpdate answer(FetchMetadata fetch) {
    Metadata metadata = membership.metadata();
    if (fetch.getKnownEpoch() >= metadata.epoch()) {
      return MetadataUpdate.getDefaultInstance();
    }
    MetadataUpdate last = lastCommand;
    return last.getEpoch() == metadata.epoch()
            && last.getCommand().getBaseEpoch() == fetch.getKnownEpoch()
        ? last
        : whole(metadata.state());
  }

  /** Gives false if it was a command, and this node needs the whole value instead. */
  public CompletableFuture<Boolean> take(MetadataUpdate update) {
    if (!update.hasCommand()) {
      return membership.install(update.getState()).thenApply(installed -> true);
    }
    if (update.getEpoch() > lastCommand.getEpoch()) {
      lastCommand = update;
    }
    return membership
        .advance(current -> Transition.run(current, update.getCommand()).after())
        .thenApply(installed -> installed.epoch() >= update.getEpoch());
  }

  /** Fetches what a member has beyond this node, unless a fetch is under way. */
  public void catchUp(int member) {
    if (member == membership.self() || !fetching.compareAndSet(false, true)) {
      return;
    }
    Background.watch(
        log,
        "Catching up with the metadata",
        completedFuture(member)
            .thenComposeAsync(this::fetch, control.loop())
            .thenCompose(this::take)
            .whenComplete(
                (taken, error) -> {
                  if (error == null) {
                    fetching.set(false);
                  } else {
                    // As on a full disk. Otherwise every request from a newer peer would try again,
                    // and log.
                    control.loop().schedule(AFTER_FAILURE_NANOS, () -> fetching.set(false));
                  }
                }));
  }

  private CompletableFuture<MetadataUpdate> fetch(int member) {
    FetchMetadata.Builder fetch =
        FetchMetadata.newBuilder().setKnownEpoch(membership.metadata().epoch());
    return control
        .call(member, Request.newBuilder().setFetchMetadata(fetch), FETCH_TIMEOUT)
        .thenApply(reply -> reply.getMetadata());
  }
}
