package io.ringstore.server.peer;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.net.HostAndPort;
import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.cluster.metadata.Founding;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.IdentifyRequest;
import io.ringstore.peer.v1.Identity;
import io.ringstore.peer.v1.PeerServiceGrpc;
import io.ringstore.server.runtime.NettyLoop;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Member;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/**
 * Founds a cluster from nodes that belong to none, or finishes a founding that was cut short. The
 * first metadata depends only on who the founders are, so it may run twice, or at two nodes at
 * once.
 */
public final class ClusterInit {
  private static final long CALL_SECONDS = 30;

  private final Founder self;
  private final List<String> seeds;
  private final Connections connections;
  private final NettyLoop loop;

  public ClusterInit(Founder self, List<String> seeds, Connections connections, NettyLoop loop) {
    this.self = self;
    this.seeds = seeds;
    this.connections = connections;
    this.loop = loop;
  }

  /** Gives whether this run founded the cluster, or fails with a {@link Refusal}. */
  public CompletableFuture<Boolean> run(List<String> addresses) {
    Identity own = self.identity();
    List<CompletableFuture<Identity>> asked = new ArrayList<>(List.of(completedFuture(own)));
    for (String address : Sets.newLinkedHashSet(Iterables.concat(addresses, seeds))) {
      CompletableFuture<Identity> identity =
          call(
              address,
              Outcome.NOT_APPLIED,
              (stub, reply) -> stub.identify(IdentifyRequest.getDefaultInstance(), reply));
      // Once there is a cluster, a member that is down is no reason to fail.
      asked.add(own.hasFounding() ? identity.exceptionally(error -> own) : identity);
    }
    return CompletableFuture.allOf(asked.toArray(CompletableFuture<?>[]::new))
        .thenComposeAsync(
            answered -> {
              Map<String, Identity> byId = new TreeMap<>();
              asked.forEach(
                  identity -> byId.put(identity.join().getMember().getId(), identity.join()));
              return found(List.copyOf(byId.values()));
            },
            loop);
  }

  private CompletableFuture<Boolean> found(List<Identity> nodes) {
    Optional<Identity> member = nodes.stream().filter(Identity::hasFounding).findFirst();
    ClusterState founding = member.map(Identity::getFounding).orElseGet(() -> Founding.of(nodes));
    List<Member> founders = founding.getCluster().getMembersList();
    for (Identity node : nodes) {
      if (founders.stream()
          .noneMatch(founder -> founder.getId().equals(node.getMember().getId()))) {
        throw new Refusal(
            Reason.CONFLICT,
            "%s already belongs to cluster %s, of which the data directory of %s is no member; cluster init cannot add or replace a node",
            member.orElseThrow().getMember().getName(),
            founding.getCluster().getId(),
            node.getMember().getName());
      }
    }
    CompletableFuture<?>[] told =
        founders.stream()
            .filter(
                founder ->
                    nodes.stream()
                        .anyMatch(
                            node ->
                                !node.hasFounding()
                                    && node.getMember().getId().equals(founder.getId())))
            .map(
                founder ->
                    call(
                        founder.getAddress(),
                        Outcome.OUTCOME_UNKNOWN,
                        (stub, reply) -> stub.found(founding, reply)))
            .toArray(CompletableFuture<?>[]::new);
    return CompletableFuture.allOf(told).thenApply(done -> told.length > 0);
  }

  /** {@code ifFailed} is that of the whole founding, which other nodes may have taken part in. */
  private CompletableFuture<Identity> call(
      String address,
      Outcome ifFailed,
      BiConsumer<PeerServiceGrpc.PeerServiceStub, StreamObserver<Identity>> method) {
    ManagedChannel channel;
    try {
      channel =
          connections.open(
              HostAndPort.fromString(address)
                  .requireBracketsForIPv6()
                  .withDefaultPort(7400)
                  .toString(),
              loop);
    } catch (IllegalArgumentException e) {
      throw new Refusal(
          Reason.INVALID_REQUEST,
          "%s is not an address such as host:7400",
          Failures.quote(address));
    }
    CompletableFuture<Identity> identity = new CompletableFuture<>();
    StreamObserver<Identity> reply =
        new StreamObserver<>() {
          @Override
          public void onNext(Identity answer) {
            identity.complete(answer);
          }

          @Override
          public void onError(Throwable error) {
            Failure failure =
                FailureStatus.fromThrowable(error).toBuilder().setOutcome(ifFailed).build();
            identity.completeExceptionally(
                new Refusal(failure)
                    .at(
                        "the node at "
                            + address
                            + " did not take part; start it, and run cluster init again"));
            connections.close(channel);
          }

          @Override
          public void onCompleted() {
            connections.close(channel);
          }
        };
    Context.ROOT.run(
        () ->
            method.accept(
                PeerServiceGrpc.newStub(channel).withDeadlineAfter(CALL_SECONDS, TimeUnit.SECONDS),
                reply));
    return identity;
  }
}
