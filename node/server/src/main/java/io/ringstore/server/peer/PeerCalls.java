package io.ringstore.server.peer;

import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import io.ringstore.client.wire.Addresses;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.peer.v1.IdentifyRequest;
import io.ringstore.peer.v1.Identity;
import io.ringstore.peer.v1.PeerServiceGrpc;
import io.ringstore.routing.time.Loop;
import io.ringstore.server.runtime.NettyLoop;
import io.ringstore.v1.Reason;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** The unary calls with which nodes found and join a cluster. Each has a connection of its own. */
public final class PeerCalls {
  private static final long CALL_SECONDS = 30;

  private final Connections connections;
  private final NettyLoop loop;

  public PeerCalls(Connections connections, NettyLoop loop) {
    this.connections = connections;
    this.loop = loop;
  }

  Loop loop() {
    return loop;
  }

  CompletableFuture<Identity> identify(String address) {
    return call(
        address, (stub, reply) -> stub.identify(IdentifyRequest.getDefaultInstance(), reply));
  }

  /** Fails with a {@link Refusal}. */
  <T> CompletableFuture<T> call(
      String address, BiConsumer<PeerServiceGrpc.PeerServiceStub, StreamObserver<T>> method) {
    String target =
        Addresses.ofNode(address)
            .orElseThrow(
                () ->
                    new Refusal(
                        Reason.INVALID_REQUEST,
                        "%s is not an address such as host:7400",
                        Failures.quote(address)));
    ManagedChannel channel = connections.open(target, loop);
    CompletableFuture<T> answer = new CompletableFuture<>();
    StreamObserver<T> reply =
        new StreamObserver<>() {
          @Override
          public void onNext(T response) {
            answer.complete(response);
          }

          @Override
          public void onError(Throwable error) {
            answer.completeExceptionally(
                new Refusal(FailureStatus.fromThrowable(error)).at("the node at " + address));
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
    return answer;
  }
}
