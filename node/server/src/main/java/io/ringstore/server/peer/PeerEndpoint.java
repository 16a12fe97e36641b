package io.ringstore.server.peer;

import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.IdentifyRequest;
import io.ringstore.peer.v1.Identity;
import io.ringstore.peer.v1.JoinRequest;
import io.ringstore.peer.v1.PeerServiceGrpc;
import io.ringstore.peer.v1.ReplyFrame;
import io.ringstore.peer.v1.RequestFrame;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.Unary;

/** The gRPC service that other nodes call. */
public final class PeerEndpoint extends PeerServiceGrpc.PeerServiceImplBase {
  private final Presence presence;
  private final Connections connections;
  private final Enrolment self;
  private final Applicant applicant;

  public PeerEndpoint(
      Presence presence, Connections connections, Enrolment self, Applicant applicant) {
    this.presence = presence;
    this.connections = connections;
    this.self = self;
    this.applicant = applicant;
  }

  @Override
  public StreamObserver<RequestFrame> link(StreamObserver<ReplyFrame> replies) {
    return new LinkSession(
        presence, connections, applicant, (ServerCallStreamObserver<ReplyFrame>) replies);
  }

  @Override
  public void identify(IdentifyRequest request, StreamObserver<Identity> caller) {
    Unary.answerNow(caller, self::identity);
  }

  @Override
  public void found(ClusterState founding, StreamObserver<Identity> caller) {
    Unary.answer(caller, () -> self.enrol(founding));
  }

  @Override
  public void join(JoinRequest request, StreamObserver<ClusterState> caller) {
    Unary.answer(caller, () -> presence.require().plans(plans -> plans.admit(request)));
  }
}
