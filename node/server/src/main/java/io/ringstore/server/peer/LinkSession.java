package io.ringstore.server.peer;

import static java.util.Objects.requireNonNull;

import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.cluster.Lane;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.Hello;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.ReplyFrame;
import io.ringstore.peer.v1.RequestFrame;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.routing.peer.Replies;
import io.ringstore.server.runtime.NettyLoop;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.ReplyStream;
import io.ringstore.v1.Member;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The receiving end of a peer's link. Its connection's event loop owns it. */
final class LinkSession implements StreamObserver<RequestFrame> {
  private final Presence presence;
  private final Connections connections;
  private final Applicant applicant;
  private final NettyLoop loop;
  private final ReplyStream<Reply, ReplyFrame> replies;
  private final Consumer<Reply> reply = this::reply;
  private @Nullable Lane lane;
  private int from;

  LinkSession(
      Presence presence,
      Connections connections,
      Applicant applicant,
      ServerCallStreamObserver<ReplyFrame> stream) {
    this.presence = presence;
    this.connections = connections;
    this.applicant = applicant;
    this.loop = presence.currentLoop();
    this.replies =
        new ReplyStream<>(
            loop, stream, items -> ReplyFrame.newBuilder().addAllReplies(items).build());
  }

  @Override
  public void onNext(RequestFrame frame) {
    if (lane == null && !admit(frame.getHello())) {
      return;
    }
    Lane serving = requireNonNull(lane);
    replies.expect(frame.getRequestsCount());
    for (int i = 0; i < frame.getRequestsCount(); i++) {
      serving.serve(from, frame.getRequests(i), reply);
    }
    replies.readMore();
  }

  private void reply(Reply answer) {
    replies.add(
        answer.getPage().hasRows() && replies.isClogged()
            ? Replies.of(answer.getId(), Verdict.BUSY)
            : answer);
  }

  private boolean admit(Hello hello) {
    ClusterNode node = presence.find();
    if (node == null) {
      applicant.askAbout(hello.getFromAddress());
      replies.fail(Status.UNAVAILABLE.withDescription("this node is not in a cluster yet"));
      return false;
    }
    String problem = problemWith(hello, node.membership());
    if (problem != null) {
      connections.noteRefusal("Refused a link from another node: " + problem);
      replies.fail(Status.FAILED_PRECONDITION.withDescription(problem));
      return false;
    }
    connections.learn(hello.getFromId(), hello.getFromAddress());
    from = hello.getFrom();
    lane = presence.laneOf(loop);
    return true;
  }

  private static @Nullable String problemWith(Hello hello, ClusterView view) {
    Metadata metadata = view.metadata();
    Member sender = metadata.findMember(hello.getFrom());
    if (hello.getProtocol() < PeerLinks.OLDEST_PROTOCOL
        || hello.getOldestProtocol() > PeerLinks.PROTOCOL) {
      return "they speak versions "
          + hello.getProtocol()
          + " and "
          + PeerLinks.PROTOCOL
          + " of the peer protocol, which are too far apart; upgrade by one release at a time";
    }
    if (!hello.getClusterId().equals(metadata.cluster().getId())) {
      return "they belong to different clusters; to move a node to another, empty its data directory and run: bootstrap-node --join";
    }
    if (!hello.getToId().equals(metadata.member(view.self()).getId())) {
      return "another member has the address that was dialled";
    }
    // An unknown number is of a member that is newer than this metadata, or of a removed one.
    return sender != null && !sender.getId().equals(hello.getFromId())
        ? "the caller has another member's number"
        : null;
  }

  @Override
  public void onError(Throwable error) {
    replies.abandon();
  }

  @Override
  public void onCompleted() {
    replies.endWhenAnswered();
  }
}
