package io.ringstore.cluster.member;

import static java.util.Objects.requireNonNull;

import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.storage.Store;
import io.ringstore.v1.Member;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A node's latest metadata, and which of its peers are alive. Thread-safe. */
public final class Membership implements ClusterView {
  private final int self;
  private final NodeFiles files;
  private volatile Metadata metadata;
  private volatile BitSet alive = new BitSet();
  private volatile @Nullable Links links;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  private record Links(
      Store store, IntConsumer onBehind, IntConsumer onSuspect, Runnable onRemoved) {}

  public Membership(int self, Metadata stored, NodeFiles files) {
    this.self = self;
    this.metadata = stored;
    this.files = files;
    alive.set(self);
  }

  /** Gives it the parts that need this view to be built. The callbacks run on any thread. */
  public void connect(
      Store store, IntConsumer onBehind, IntConsumer onSuspect, Runnable onRemoved) {
    links = new Links(store, onBehind, onSuspect, onRemoved);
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
    return advance(
        current ->
            state.getCluster().getEpoch() > current.epoch() ? current.advance(state) : current);
  }

  /** The same, for metadata that is worked out from the present value. */
  public CompletableFuture<Metadata> advance(UnaryOperator<Metadata> change) {
    return CompletableFuture.supplyAsync(
        () -> {
          Metadata current = metadata;
          Metadata next = change.apply(current);
          if (next.epoch() == current.epoch()) {
            return current;
          }
          Links connected = requireNonNull(links);
          if (next.shutsOut(self)) {
            connected.onRemoved.run();
            return current;
          }
          files.save(next.state());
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
    requireNonNull(links).onBehind.accept(member);
  }
}
