package io.ringstore.cluster.member;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.FetchMetadata;
import io.ringstore.peer.v1.Request;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.storage.Store;
import io.ringstore.v1.Member;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's latest metadata, and which of its peers are alive. Thread-safe. */
public final class Membership implements ClusterView {
  private static final Logger log = LoggerFactory.getLogger(Membership.class);

  private static final long AFTER_FAILURE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final int self;
  private final NodeFiles files;
  private final AtomicBoolean fetching = new AtomicBoolean();
  private volatile Metadata metadata;
  private volatile BitSet alive = new BitSet();
  private volatile @Nullable Links links;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  private record Links(Messenger control, Store store, IntConsumer onSuspect, Runnable onRemoved) {}

  public Membership(int self, Metadata stored, NodeFiles files) {
    this.self = self;
    this.metadata = stored;
    this.files = files;
    alive.set(self);
  }

  /** Gives it the parts that need this view to be built. The callbacks run on any thread. */
  public void connect(Messenger control, Store store, IntConsumer onSuspect, Runnable onRemoved) {
    links = new Links(control, store, onSuspect, onRemoved);
  }

  /** Runs {@code listener}, which must not block, on any thread after each new epoch. */
  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  @Override
  public int self() {
    return self;
  }

  @Override
  public Metadata metadata() {
    return metadata;
  }

  @Override
  public boolean isAlive(int member) {
    return alive.get(member) && !metadata.shutsOut(member);
  }

  /** The numbers of the other members that are not fenced off, ascending. */
  public int[] peers() {
    return metadata.members().stream()
        .filter(member -> !member.getFenced())
        .mapToInt(Member::getNumber)
        .filter(member -> member != self)
        .toArray();
  }

  /** On the control loop only. */
  void setAlive(int member, boolean isAlive) {
    BitSet next = (BitSet) alive.clone();
    next.set(member, isAlive);
    alive = next;
  }

  /**
   * Adopts committed metadata if it is newer. It is on disk before any request is served under it.
   */
  public CompletableFuture<Metadata> install(ClusterState state) {
    return CompletableFuture.supplyAsync(
        () -> {
          Metadata current = metadata;
          if (state.getCluster().getEpoch() <= current.epoch()) {
            return current;
          }
          Metadata next = current.advance(state);
          Links connected = requireNonNull(links);
          if (next.shutsOut(self)) {
            connected.onRemoved.run();
            return current;
          }
          files.save(state);
          connected.store.adopt(next, () -> metadata = next);
          listeners.forEach(Runnable::run);
          return next;
        },
        files.thread());
  }

  @Override
  public void suspect(int member) {
    if (isAlive(member)) {
      requireNonNull(links).onSuspect.accept(member);
    }
  }

  @Override
  public void catchUp(int member) {
    Messenger messenger = requireNonNull(links).control;
    if (member != self && fetching.compareAndSet(false, true)) {
      Background.watch(
          log,
          "Catching up with the metadata",
          completedFuture(member)
              .thenComposeAsync(
                  from ->
                      messenger.call(
                          from,
                          Request.newBuilder().setFetchMetadata(FetchMetadata.getDefaultInstance()),
                          Duration.ofSeconds(2)),
                  messenger.loop())
              .thenCompose(reply -> install(reply.getMetadata()))
              .whenComplete(
                  (installed, error) -> {
                    if (error == null) {
                      fetching.set(false);
                    } else {
                      // As on a full disk. Otherwise every request from a newer peer would try
                      // again, and log.
                      messenger.loop().schedule(AFTER_FAILURE_NANOS, () -> fetching.set(false));
                    }
                  }));
    }
  }
}
