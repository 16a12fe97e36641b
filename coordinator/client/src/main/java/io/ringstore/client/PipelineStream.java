package io.ringstore.client;

import io.grpc.Channel;
import io.grpc.Status;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import io.netty.util.concurrent.EventExecutor;
import io.ringstore.client.wire.FrameWriter;
import io.ringstore.v1.Call;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.PipelineRequest;
import io.ringstore.v1.PipelineResponse;
import java.util.List;
import java.util.function.Consumer;

/**
 * One {@code Pipeline} call, from its opening to its end. Its event loop owns it, and is where the
 * handlers run; none runs after {@link #close}.
 */
final class PipelineStream implements ClientResponseObserver<PipelineRequest, PipelineResponse> {
  private final EventExecutor loop;
  private final Consumer<PipelineResponse> onFrame;
  private final Consumer<Throwable> onEnd;

  @SuppressWarnings("NullAway.Init") // Set in beforeStart, which open calls.
  private ClientCallStreamObserver<PipelineRequest> stream;

  @SuppressWarnings("NullAway.Init") // Set in beforeStart, which open calls.
  private FrameWriter<Call, PipelineRequest> writer;

  private boolean closed;

  private PipelineStream(
      EventExecutor loop, Consumer<PipelineResponse> onFrame, Consumer<Throwable> onEnd) {
    this.loop = loop;
    this.onFrame = onFrame;
    this.onEnd = onEnd;
  }

  static PipelineStream open(
      Channel channel,
      EventExecutor loop,
      Consumer<PipelineResponse> onFrame,
      Consumer<Throwable> onEnd) {
    PipelineStream opened = new PipelineStream(loop, onFrame, onEnd);
    var unused = DataServiceGrpc.newStub(channel).pipeline(opened);
    return opened;
  }

  void send(Call call) {
    writer.add(call);
  }

  /** Asks for an empty frame in return. */
  void ping() {
    stream.onNext(PipelineRequest.getDefaultInstance());
  }

  long queuedBytes() {
    return writer.queuedBytes();
  }

  /** Ends the stream, and returns the calls that never left. */
  List<Call> close() {
    closed = true;
    stream.cancel("the client closed the stream", null);
    return writer.close();
  }

  @Override
  public void beforeStart(ClientCallStreamObserver<PipelineRequest> requests) {
    stream = requests;
    writer =
        new FrameWriter<>(
            loop,
            requests,
            calls -> PipelineRequest.newBuilder().addAllCalls(calls).build(),
            () -> {});
    requests.setOnReadyHandler(() -> later(writer::flush));
  }

  @Override
  public void onNext(PipelineResponse frame) {
    if (!loop.inEventLoop()) {
      later(() -> onFrame.accept(frame));
    } else if (!closed) {
      onFrame.accept(frame);
    }
  }

  @Override
  public void onError(Throwable error) {
    later(() -> onEnd.accept(error));
  }

  @Override
  public void onCompleted() {
    onError(Status.UNAVAILABLE.withDescription("it ended the stream").asException());
  }

  /** gRPC may call back from the thread that resolves names, or from inside one of our calls. */
  private void later(Runnable handler) {
    if (!loop.isShuttingDown()) {
      loop.execute(
          () -> {
            if (!closed) {
              handler.run();
            }
          });
    }
  }
}
