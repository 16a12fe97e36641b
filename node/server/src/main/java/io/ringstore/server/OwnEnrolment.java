package io.ringstore.server;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.cluster.ClusterNode;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Identity;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.disk.DataDirectory;
import io.ringstore.server.peer.Enrolment;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.Threads;
import io.ringstore.v1.Member;
import io.ringstore.v1.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/** Makes an empty node a member, when its cluster is founded or admits it. Thread-safe. */
final class OwnEnrolment implements Enrolment {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long FOUNDING_NANOS = TimeUnit.SECONDS.toNanos(20);

  private final NodeConfig config;
  private final DataDirectory directory;
  private final Presence presence;
  private final Threads threads;
  private final Supplier<Identity.Builder> self;
  private final ObjIntConsumer<Metadata> becomeMember;

  /** {@code becomeMember} is given the first metadata, once it is stored, and the node's number. */
  OwnEnrolment(
      NodeConfig config,
      DataDirectory directory,
      Presence presence,
      Threads threads,
      Supplier<Identity.Builder> self,
      ObjIntConsumer<Metadata> becomeMember) {
    this.config = config;
    this.directory = directory;
    this.presence = presence;
    this.threads = threads;
    this.self = self;
    this.becomeMember = becomeMember;
  }

  @Override
  public Identity identity() {
    ClusterNode node = presence.find();
    return (node == null ? self.get() : self.get().setState(node.membership().metadata().state()))
        .build();
  }

  @Override
  public CompletableFuture<Identity> enrol(ClusterState first) {
    long deadline = System.nanoTime() + FOUNDING_NANOS;
    return CompletableFuture.runAsync(() -> join(first), threads.files())
        .thenCompose(joined -> awaitMembers(deadline));
  }

  private void join(ClusterState first) {
    ClusterNode node = presence.find();
    if (node != null) {
      ClusterState known = node.membership().metadata().state();
      if (!known.getCluster().getId().equals(first.getCluster().getId())) {
        throw new Refusal(
            Reason.CONFLICT,
            "%s already belongs to cluster %s",
            config.name(),
            known.getCluster().getId());
      }
      return;
    }
    Metadata metadata = Metadata.of(first);
    Member own =
        OwnEntry.find(metadata, self.get().getMember().getId())
            .orElseThrow(
                () -> new Refusal(Reason.CONFLICT, "%s is not among the members", config.name()));
    try {
      directory.saveMetadata(first);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    becomeMember.accept(metadata, own.getNumber());
  }

  /** Gives up quietly: the node is a member all the same, and the status shows who is missing. */
  private CompletableFuture<Identity> awaitMembers(long deadlineNanos) {
    ClusterNode node = presence.require();
    boolean ready =
        node.isServing()
            && Arrays.stream(node.membership().peers()).allMatch(node.membership()::isAlive);
    return ready || System.nanoTime() - deadlineNanos > 0
        ? completedFuture(identity())
        : threads.control().pause(POLL_NANOS).thenCompose(paused -> awaitMembers(deadlineNanos));
  }
}
