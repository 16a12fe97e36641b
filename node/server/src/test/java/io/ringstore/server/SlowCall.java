package io.ringstore.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.ringstore.v1.Call;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.PipelineRequest;
import io.ringstore.v1.PipelineResponse;
import io.ringstore.v1.Reason;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A call that reads, and ends its side, only once it is told to. */
final class SlowCall<Q, R> extends ClientCall.Listener<R> {
  final ClientCall<Q, R> call;
  final List<R> responses = new CopyOnWriteArrayList<>();
  final CompletableFuture<Status> ended = new CompletableFuture<>();

  SlowCall(Channel channel, MethodDescriptor<Q, R> method, Q request) {
    // A unary call would keep its request back until it ends its side.
    call =
        channel.newCall(
            method.toBuilder().setType(MethodDescriptor.MethodType.BIDI_STREAMING).build(),
            CallOptions.DEFAULT);
    call.start(this, new Metadata());
    call.sendMessage(request);
  }

  /** A pipeline with one frame. */
  static SlowCall<PipelineRequest, PipelineResponse> pipeline(
      Channel channel, int times, Call.Builder each) {
    return new SlowCall<>(
        channel,
        DataServiceGrpc.getPipelineMethod(),
        PipelineRequest.newBuilder()
            .addAllCalls(Collections.nCopies(times, each.setTimeoutMillis(60_000).build()))
            .build());
  }

  /** Finishes a pipeline, which must end well, and gives the reason of each result. */
  static List<Reason> reasons(SlowCall<PipelineRequest, PipelineResponse> pipeline) {
    assertThat(pipeline.finish().getCode()).isEqualTo(Status.Code.OK);
    List<Reason> reasons =
        pipeline.responses.stream()
            .flatMap(frame -> frame.getResultsList().stream())
            .map(result -> result.getFailure().getReason())
            .toList();
    pipeline.responses.clear();
    return reasons;
  }

  /** Ends its side, and reads to the end. */
  Status finish() {
    call.halfClose();
    call.request(Integer.MAX_VALUE);
    return ended.orTimeout(1, TimeUnit.MINUTES).join();
  }

  @Override
  public void onMessage(R response) {
    responses.add(response);
  }

  @Override
  public void onClose(Status status, Metadata trailers) {
    ended.complete(status);
  }
}
