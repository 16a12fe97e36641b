package io.ringstore.server.runtime;

import com.google.protobuf.MessageLite;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.ringstore.client.wire.FrameWriter;
import io.ringstore.routing.time.Loop;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The answering side of a stream of frames. It reads the next frame only while the caller keeps up
 * with the replies, so one that never reads them holds a bounded amount. One event loop owns it.
 */
public final class ReplyStream<I extends MessageLite, F> {
  private static final long PAUSE_BYTES = 4 << 20;
  private static final long CLOGGED_BYTES = 48 << 20;

  private final ServerCallStreamObserver<F> stream;
  private final FrameWriter<I, F> writer;
  private long unanswered;
  private boolean paused;
  private boolean ending;
  private boolean ended;
  private @Nullable Throwable verdict;

  /** Call it before the handler returns, as gRPC requires. */
  public ReplyStream(Loop loop, ServerCallStreamObserver<F> stream, Function<List<I>, F> framer) {
    this.stream = stream;
    this.writer = new FrameWriter<>(loop, stream, framer, this::afterFlush);
    stream.disableAutoRequest();
    stream.setOnReadyHandler(writer::flush);
    stream.setOnCancelHandler(this::abandon);
    stream.request(1);
  }

  /** Notes requests that will each get one {@link #add}. */
  public void expect(int requests) {
    unanswered += requests;
  }

  public void add(I reply) {
    unanswered--;
    writer.add(reply);
  }

  /** Sends a frame outside the queue, unless the caller has yet to read earlier ones. */
  public void sendIfReady(F frame) {
    if (!ended && stream.isReady()) {
      stream.onNext(frame);
    }
  }

  /** Whether so much is waiting that large replies should be refusals instead. */
  public boolean isClogged() {
    return writer.queuedBytes() >= CLOGGED_BYTES;
  }

  /** Whether every reply so far has been taken for a frame. */
  public boolean isEmpty() {
    return writer.isEmpty();
  }

  /** Asks for the next frame, now or once the replies have drained. */
  public void readMore() {
    paused = writer.queuedBytes() >= PAUSE_BYTES;
    if (!paused && !ended) {
      stream.request(1);
    }
  }

  public void endWhenAnswered() {
    ending = true;
    afterFlush();
  }

  public void failWhenAnswered(Throwable error) {
    verdict = error;
    endWhenAnswered();
  }

  public void fail(Status status) {
    abandon();
    stream.onError(status.asRuntimeException());
  }

  public void abandon() {
    ended = true;
    writer.close();
  }

  private void afterFlush() {
    if (paused) {
      readMore();
    }
    if (ending && !ended && unanswered == 0 && writer.isEmpty()) {
      ended = true;
      if (verdict == null) {
        stream.onCompleted();
      } else {
        stream.onError(verdict);
      }
    }
  }
}
