package io.ringstore.server.raft;

import com.google.protobuf.ByteString;
import io.grpc.stub.StreamObserver;
import io.ringstore.peer.v1.RaftProbeRequest;
import io.ringstore.peer.v1.RaftProbeResponse;
import io.ringstore.peer.v1.RaftProposeRequest;
import io.ringstore.peer.v1.RaftProposeResponse;
import io.ringstore.peer.v1.RaftServiceGrpc;
import io.ringstore.peer.v1.RaftServiceGrpc.RaftServiceStub;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * The calls of a submission. Those to this member skip the network. Each ends in exactly one of its
 * two callbacks, on the given executor.
 */
final class VoterCalls {
  private static final Duration PROBE_DEADLINE = Duration.ofSeconds(2);

  /** Long, because applying a command may allocate tokens. It only frees a lost call. */
  private static final Duration PROPOSE_DEADLINE = Duration.ofSeconds(30);

  private final Group group;
  private final RaftEndpoint local;
  private final Executor callbacks;

  VoterCalls(Group group, RaftEndpoint local, Executor callbacks) {
    this.group = group;
    this.local = local;
    this.callbacks = callbacks;
  }

  List<Integer> voters() {
    return group.voters();
  }

  void probe(int voter, Consumer<RaftProbeResponse> onAnswer, Runnable onFailure) {
    RaftProbeRequest request =
        RaftProbeRequest.newBuilder().setRecipient(group.recipient(voter)).build();
    if (voter == group.self()) {
      local.probe(request, observer(onAnswer, onFailure));
    } else {
      stub(voter, PROBE_DEADLINE).probe(request, observer(onAnswer, onFailure));
    }
  }

  void propose(
      int voter, ByteString command, Consumer<RaftProposeResponse> onAnswer, Runnable onFailure) {
    RaftProposeRequest request =
        RaftProposeRequest.newBuilder()
            .setRecipient(group.recipient(voter))
            .setCommand(command)
            .build();
    if (voter == group.self()) {
      local.propose(request, observer(onAnswer, onFailure));
    } else {
      stub(voter, PROPOSE_DEADLINE).propose(request, observer(onAnswer, onFailure));
    }
  }

  private RaftServiceStub stub(int voter, Duration deadline) {
    return RaftServiceGrpc.newStub(group.channel(voter)).withDeadlineAfter(deadline);
  }

  private <T> StreamObserver<T> observer(Consumer<T> onAnswer, Runnable onFailure) {
    return new StreamObserver<>() {
      private boolean answered;

      @Override
      public void onNext(T answer) {
        answered = true;
        callbacks.execute(() -> onAnswer.accept(answer));
      }

      @Override
      public void onError(Throwable failure) {
        onCompleted();
      }

      @Override
      public void onCompleted() {
        if (!answered) {
          callbacks.execute(onFailure);
        }
      }
    };
  }
}
