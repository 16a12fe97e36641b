package io.ringstore.server.peer;

import static java.util.Objects.requireNonNull;

import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.client.wire.FrameWriter;
import io.ringstore.peer.v1.Hello;
import io.ringstore.peer.v1.PeerServiceGrpc;
import io.ringstore.peer.v1.ReplyFrame;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.RequestFrame;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Replies;
import io.ringstore.routing.peer.Transport;
import io.ringstore.server.runtime.NettyLoop;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Member;
import io.ringstore.v1.Reason;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One stream of requests to a peer, on a connection of its own. When it breaks it is thrown away,
 * connection and all, so the next one starts at once and not after gRPC's growing backoff.
 */
final class PeerLink implements ClientResponseObserver<RequestFrame, ReplyFrame> {
  private static final long QUEUE_BYTES = 48 << 20;

  /** A connection whose packets vanish would otherwise look open for many minutes. */
  private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final NettyLoop loop;
  private final Member peer;
  private final Transport.Inbox inbox;
  private final Connections connections;
  private final ManagedChannel channel;
  private @Nullable Hello hello;
  private @Nullable FrameWriter<Request, RequestFrame> writer;
  private boolean broken;
  private boolean waiting;
  private long waitingSinceNanos;

  PeerLink(
      NettyLoop loop, Member peer, Hello hello, Transport.Inbox inbox, Connections connections) {
    this.loop = loop;
    this.peer = peer;
    this.hello = hello;
    this.inbox = inbox;
    this.connections = connections;
    this.channel = connections.open(connections.addressOf(peer), loop);
    // The link must outlive the client's call that happened to open it.
    Context.ROOT.run(() -> PeerServiceGrpc.newStub(channel).withExecutor(loop).link(this));
  }

  boolean isBroken() {
    return broken;
  }

  void send(Request request) {
    FrameWriter<Request, RequestFrame> frames = requireNonNull(writer);
    if (frames.queuedBytes() >= QUEUE_BYTES) {
      inbox.receive(peer.getNumber(), Replies.of(request.getId(), Verdict.BUSY));
    } else {
      frames.add(request);
    }
    if (!waiting) {
      waiting = true;
      waitingSinceNanos = loop.nanoTime();
    } else if (loop.nanoTime() - waitingSinceNanos > SILENCE_NANOS) {
      tearDown();
    }
  }

  @Override
  public void beforeStart(ClientCallStreamObserver<RequestFrame> stream) {
    FrameWriter<Request, RequestFrame> frames =
        new FrameWriter<>(loop, stream, this::frame, () -> {});
    stream.setOnReadyHandler(frames::flush);
    writer = frames;
  }

  private RequestFrame frame(List<Request> requests) {
    RequestFrame.Builder frame = RequestFrame.newBuilder().addAllRequests(requests);
    if (hello != null) {
      frame.setHello(hello);
      hello = null;
    }
    return frame.build();
  }

  @Override
  public void onNext(ReplyFrame frame) {
    waiting = false;
    for (int i = 0; i < frame.getRepliesCount() && !broken; i++) {
      inbox.receive(peer.getNumber(), frame.getReplies(i));
    }
  }

  @Override
  public void onError(Throwable error) {
    Failure failure = FailureStatus.fromThrowable(error);
    if (failure.getReason() == Reason.UNAUTHENTICATED) {
      connections.noteRefusal(
          "Cannot link to "
              + peer.getName()
              + " at "
              + peer.getAddress()
              + ": "
              + failure.getMessage());
    } else if (failure.getCode() == Status.Code.FAILED_PRECONDITION.value()) {
      connections.noteRefusal(
          peer.getName()
              + " at "
              + peer.getAddress()
              + " refuses this node's link: "
              + failure.getMessage());
    }
    tearDown();
  }

  @Override
  public void onCompleted() {
    tearDown();
  }

  private void tearDown() {
    if (broken) {
      return;
    }
    broken = true;
    List<Request> unsent = requireNonNull(writer).close();
    connections.close(channel);
    for (Request request : unsent) {
      inbox.receive(peer.getNumber(), Replies.of(request.getId(), Verdict.UNSENT));
    }
    inbox.linkBroke(peer.getNumber());
  }
}
