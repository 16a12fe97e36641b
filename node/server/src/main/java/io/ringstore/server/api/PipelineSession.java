package io.ringstore.server.api;

import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.routing.Coordinator;
import io.ringstore.routing.time.ClusterClock;
import io.ringstore.server.access.Caller;
import io.ringstore.server.access.Rights;
import io.ringstore.server.runtime.NettyLoop;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.ReplyStream;
import io.ringstore.v1.Call;
import io.ringstore.v1.Failure;
import io.ringstore.v1.PipelineRequest;
import io.ringstore.v1.PipelineResponse;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.util.List;
import java.util.function.Consumer;

/** One client's pipeline. Its connection's event loop owns it. */
final class PipelineSession implements StreamObserver<PipelineRequest> {
  private static final Failure STOPPING =
      Failures.notApplied(Reason.NODE_UNAVAILABLE, "this node is stopping; use another");

  private static final Failure CLOGGED =
      Failures.notApplied(
          Reason.OVERLOADED, "overloaded: earlier results of this pipeline have not been read yet");

  private final Presence presence;
  private final Caller caller = Caller.current();
  private final NettyLoop loop;
  private final ReplyStream<Result, PipelineResponse> results;
  private final Backlog backlog = Intake.currentCall().newBacklog();
  private final Consumer<Result> answer = this::answer;

  PipelineSession(Presence presence, ServerCallStreamObserver<PipelineResponse> stream) {
    this.presence = presence;
    this.loop = presence.currentLoop();
    this.results = new ReplyStream<>(loop, stream, this::frame);
    stream.onNext(frame(List.of()));
  }

  @Override
  public void onNext(PipelineRequest frame) {
    try {
      Limits.check("the frame", frame.getCallsCount(), Limits.FRAME_CALLS, "calls");
    } catch (Refusal refusal) {
      presence.countRefusal(refusal.failure().getReason());
      results.failWhenAnswered(FailureStatus.toException(refusal.failure()));
      return;
    }
    Rights rights = caller.findRights();
    if (rights == null) {
      endRevoked(frame);
      return;
    }
    if (frame.getCallsCount() == 0) {
      results.sendIfReady(frame(List.of()));
    }
    results.expect(frame.getCallsCount());
    for (int i = 0; i < frame.getCallsCount(); i++) {
      Call call = frame.getCalls(i);
      Failure refusal = presence.isDraining() ? STOPPING : rights.refusal(call);
      if (refusal != null) {
        refuse(call, refusal);
      } else {
        presence.coordinate(loop, call, answer);
      }
    }
    results.readMore();
  }

  /** Calls that were let in before still get their results. No further frame is read. */
  private void endRevoked(PipelineRequest frame) {
    results.expect(frame.getCallsCount());
    frame.getCallsList().forEach(call -> refuse(call, Caller.REVOKED));
    results.failWhenAnswered(FailureStatus.toException(Caller.REVOKED));
  }

  private void refuse(Call call, Failure why) {
    presence.countRefusal(why.getReason());
    answer(Coordinator.refusal(call, why));
  }

  private void answer(Result result) {
    boolean clogged = Backlog.isRead(result) && results.isClogged();
    if (clogged) {
      presence.countRefusal(CLOGGED.getReason());
    }
    results.add(backlog.keep(clogged ? result.toBuilder().setFailure(CLOGGED).build() : result));
  }

  private PipelineResponse frame(List<Result> some) {
    if (results.isEmpty()) {
      backlog.releaseAll();
    } else {
      backlog.release(some);
    }
    PipelineResponse.Builder frame = PipelineResponse.newBuilder().addAllResults(some);
    ClusterNode node = presence.find();
    if (node != null) {
      Metadata metadata = node.membership().metadata();
      ClusterClock clock = node.clock();
      long confirmed = clock.confirmedNow(metadata);
      long now = confirmed != 0 ? confirmed : clock.trustedNow();
      frame
          .setClusterId(metadata.cluster().getId())
          .setEpoch(metadata.epoch())
          .setTimeUnconfirmed(confirmed == 0)
          .setTimeMicros(node.isServing() ? clock.clientTime(now) : 0);
    }
    return frame.build();
  }

  @Override
  public void onError(Throwable error) {
    results.abandon();
  }

  @Override
  public void onCompleted() {
    results.endWhenAnswered();
  }
}
