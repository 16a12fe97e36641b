package io.ringstore.server.raft;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.ringstore.peer.v1.RaftExchangeRequest;
import io.ringstore.peer.v1.RaftExchangeResponse;
import io.ringstore.peer.v1.RaftProbeRequest;
import io.ringstore.peer.v1.RaftProbeResponse;
import io.ringstore.peer.v1.RaftProposeRequest;
import io.ringstore.peer.v1.RaftProposeResponse;
import io.ringstore.peer.v1.RaftRecipient;
import io.ringstore.peer.v1.RaftServiceGrpc;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The way in to this member's voter, for peers and for its own submissions. Ratis waits for locks
 * and for the disk, so calls move to a worker and no method here blocks.
 */
final class RaftEndpoint extends RaftServiceGrpc.RaftServiceImplBase {
  private interface BlockingCall<T> {
    CompletableFuture<T> run() throws IOException;
  }

  /** One to wait for an append's sync, and one to answer the rest meanwhile. */
  private static final int WORKERS = 2;

  private static final int MAX_QUEUED_CALLS = 256;

  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(
          WORKERS,
          WORKERS,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(MAX_QUEUED_CALLS),
          new ThreadFactoryBuilder().setNameFormat("raft-call-%d").setDaemon(true).build());

  private volatile @Nullable RaftRecipient identity;
  private volatile Runnable onMissed = () -> {};
  private volatile @Nullable Voter voter;

  /**
   * Says who this member is.
   *
   * @param onMissed run when another voter counts on this one, and it is not running
   */
  void open(RaftRecipient identity, Runnable onMissed) {
    this.onMissed = onMissed;
    this.identity = identity;
  }

  /** Passes calls to a started voter from now on, or to none. */
  void serve(@Nullable Voter started) {
    voter = started;
  }

  void close() {
    // No interrupt: it would close a file channel under Ratis.
    workers.shutdown();
  }

  @Override
  public void exchange(RaftExchangeRequest request, StreamObserver<RaftExchangeResponse> observer) {
    Voter target = admit(request.getRecipient(), observer);
    if (target != null) {
      respond(
          observer, onWorker(() -> CompletableFuture.completedFuture(target.exchange(request))));
    } else if (request.getRecipient().equals(identity)) {
      onMissed.run();
    }
  }

  @Override
  public void probe(RaftProbeRequest request, StreamObserver<RaftProbeResponse> observer) {
    Voter target = admit(request.getRecipient(), observer);
    if (target != null) {
      observer.onNext(target.describe());
      observer.onCompleted();
    }
  }

  @Override
  public void propose(RaftProposeRequest request, StreamObserver<RaftProposeResponse> observer) {
    Voter target = admit(request.getRecipient(), observer);
    if (target != null) {
      respond(observer, onWorker(() -> target.propose(request.getCommand())));
    }
  }

  /** The voter that a call is meant for, or null once the call has been refused. */
  private @Nullable Voter admit(RaftRecipient recipient, StreamObserver<?> observer) {
    Voter running = voter;
    RaftRecipient self = identity;
    if (running != null && recipient.equals(self)) {
      return running;
    }
    Status refusal =
        self == null || recipient.equals(self)
            ? Status.UNAVAILABLE.withDescription("this node is not a running voter")
            : Status.FAILED_PRECONDITION.withDescription(
                "this is " + describe(self) + ", not " + describe(recipient));
    observer.onError(refusal.asRuntimeException());
    return null;
  }

  private <T> CompletableFuture<T> onWorker(BlockingCall<T> call) {
    try {
      return CompletableFuture.completedFuture(call)
          .thenComposeAsync(RaftEndpoint::runCapturingFailure, workers);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private static <T> CompletableFuture<T> runCapturingFailure(BlockingCall<T> call) {
    try {
      return call.run();
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private static <T> void respond(StreamObserver<T> observer, CompletableFuture<T> outcome) {
    if (observer instanceof ServerCallStreamObserver<T> call) {
      // With a handler, an answer to a caller that has given up is dropped instead of throwing.
      call.setOnCancelHandler(() -> {});
    }
    var unused =
        outcome.whenComplete(
            (response, failure) -> {
              if (failure == null) {
                observer.onNext(response);
                observer.onCompleted();
              } else {
                observer.onError(unavailable(failure));
              }
            });
  }

  private static StatusRuntimeException unavailable(Throwable failure) {
    String cause = Throwables.getRootCause(failure).toString();
    return Status.UNAVAILABLE.withDescription(cause).asRuntimeException();
  }

  private static String describe(RaftRecipient recipient) {
    return "member " + recipient.getMember() + " of cluster " + recipient.getClusterId();
  }
}
