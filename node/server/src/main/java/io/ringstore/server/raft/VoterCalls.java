package io.ringstore.server.raft;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import io.grpc.Channel;
import io.grpc.stub.StreamObserver;
import io.ringstore.peer.v1.RaftProbeRequest;
import io.ringstore.peer.v1.RaftProbeResponse;
import io.ringstore.peer.v1.RaftProposeRequest;
import io.ringstore.peer.v1.RaftProposeResponse;
import io.ringstore.peer.v1.RaftServiceGrpc;
import io.ringstore.peer.v1.RaftServiceGrpc.RaftServiceStub;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Calls that look for the leader or go to it. Those to this member skip the network. Each ends in
 * exactly one of its two callbacks, on the given executor.
 */
final class VoterCalls {
  private static final Duration PROBE_DEADLINE = Duration.ofSeconds(2);

  /** Long, because applying a command may allocate tokens. It only frees a lost call. */
  private static final Duration PROPOSE_DEADLINE = Duration.ofSeconds(30);

  private final Group group;
  private final Roster roster;
  private final RaftEndpoint local;
  private final Executor callbacks;

  VoterCalls(Group group, Roster roster, RaftEndpoint local, Executor callbacks) {
    this.group = group;
    this.roster = roster;
    this.local = local;
    this.callbacks = callbacks;
  }

  /** Asks a member about itself. The roster learns from the answer. */
  void probe(int voter, Consumer<RaftProbeResponse> onAnswer, Runnable onFailure) {
    RaftProbeRequest request =
        RaftProbeRequest.newBuilder().setRecipient(group.recipient(voter)).build();
    Consumer<RaftProbeResponse> learn = roster::learn;
    StreamObserver<RaftProbeResponse> observer = observer(learn.andThen(onAnswer), onFailure);
    if (voter == group.self()) {
      local.probe(request, observer);
    } else {
      call(voter, PROBE_DEADLINE, observer, stub -> stub.probe(request, observer));
    }
  }

  /** Probes members side by side, and blocks until it has the answers of all that give one. */
  Map<Integer, RaftProbeResponse> probeAll(Set<Integer> members) {
    Map<Integer, RaftProbeResponse> answers = new ConcurrentHashMap<>();
    Semaphore ended = new Semaphore(0);
    for (int member : members) {
      probe(
          member,
          answer -> {
            answers.put(member, answer);
            ended.release();
          },
          ended::release);
    }
    // The calls have deadlines, but one on an event loop that has stopped never ends.
    var unused =
        Uninterruptibles.tryAcquireUninterruptibly(
            ended, members.size(), PROBE_DEADLINE.multipliedBy(2));
    return Map.copyOf(answers);
  }

  void propose(
      int voter, ByteString command, Consumer<RaftProposeResponse> onAnswer, Runnable onFailure) {
    RaftProposeRequest request =
        RaftProposeRequest.newBuilder()
            .setRecipient(group.recipient(voter))
            .setCommand(command)
            .build();
    StreamObserver<RaftProposeResponse> observer = observer(onAnswer, onFailure);
    if (voter == group.self()) {
      local.propose(request, observer);
    } else {
      call(voter, PROPOSE_DEADLINE, observer, stub -> stub.propose(request, observer));
    }
  }

  private void call(
      int voter, Duration deadline, StreamObserver<?> observer, Consumer<RaftServiceStub> send) {
    Channel channel = group.channel(voter);
    if (channel == null) {
      observer.onCompleted();
    } else {
      send.accept(RaftServiceGrpc.newStub(channel).withDeadlineAfter(deadline));
    }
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
