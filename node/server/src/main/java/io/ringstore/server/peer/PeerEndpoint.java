package io.ringstore.server.peer;

import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.IdentifyRequest;
import io.ringstore.peer.v1.Identity;
import io.ringstore.peer.v1.PeerServiceGrpc;
import io.ringstore.peer.v1.ReplyFrame;
import io.ringstore.peer.v1.RequestFrame;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.Unary;

/** The gRPC service that other nodes call. */
public final class PeerEndpoint extends PeerServiceGrpc.PeerServiceImplBase {
  private final Presence presence;
  private final Connections connections;
  private final Founder founder;

  public PeerEndpoint(Presence presence, Connections connections, Founder founder) {
    this.presence = presence;
    this.connections = connections;
    this.founder = founder;
  }

  @Override
  public StreamObserver<RequestFrame> link(StreamObserver<ReplyFrame> replies) {
    return new LinkSession(presence, connections, (ServerCallStreamObserver<ReplyFrame>) replies);
  }

  @Override
  public void identify(IdentifyRequest request, StreamObserver<Identity> caller) {
    Unary.answerNow(caller, founder::identity);
  }

  @Override
  public void found(ClusterState founding, StreamObserver<Identity> caller) {
    Unary.answer(caller, () -> founder.found(founding));
  }
}
