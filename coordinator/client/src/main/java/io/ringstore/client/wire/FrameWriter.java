package io.ringstore.client.wire;

import com.google.protobuf.MessageLite;
import io.grpc.stub.CallStreamObserver;
import io.ringstore.model.failure.Limits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * Sends items over a stream in frames. Whatever is added during one turn of the event loop leaves
 * as one frame, so the cost of a message and a system call is shared with no timer.
 *
 * <p>Items wait here while the stream is not ready, because gRPC would buffer them without bound.
 * The owner bounds {@link #queuedBytes} and calls {@link #flush} when the stream becomes ready. Not
 * thread-safe: its event loop owns it.
 */
public final class FrameWriter<I extends MessageLite, F> {
  /** A frame stays under this size unless one item alone is larger. */
  private static final int FRAME_BYTES = 256 << 10;

  private final Executor loop;
  private final CallStreamObserver<F> stream;
  private final Function<List<I>, F> framer;
  private final Runnable afterFlush;
  private final ArrayDeque<I> queue = new ArrayDeque<>();
  private final Runnable flushTask = this::flush;
  private long queuedBytes;
  private boolean flushScheduled;
  private boolean closed;

  public FrameWriter(
      Executor loop,
      CallStreamObserver<F> stream,
      Function<List<I>, F> framer,
      Runnable afterFlush) {
    this.loop = loop;
    this.stream = stream;
    this.framer = framer;
    this.afterFlush = afterFlush;
  }

  /** Queues an item for the next frame. Does nothing once closed. */
  public void add(I item) {
    if (closed) {
      return;
    }
    queue.add(item);
    queuedBytes += item.getSerializedSize();
    if (!flushScheduled) {
      flushScheduled = true;
      loop.execute(flushTask);
    }
  }

  /** Sends as much as the stream is ready for. */
  public void flush() {
    flushScheduled = false;
    while (!queue.isEmpty() && stream.isReady()) {
      List<I> items = new ArrayList<>(queue.size());
      long bytes = 0;
      do {
        I item = queue.remove();
        bytes += item.getSerializedSize();
        items.add(item);
      } while (!queue.isEmpty()
          && items.size() < Limits.FRAME_CALLS
          && bytes + queue.element().getSerializedSize() <= FRAME_BYTES);
      queuedBytes -= bytes;
      stream.onNext(framer.apply(items));
    }
    afterFlush.run();
  }

  /** The size of the items that have not been handed to the stream. */
  public long queuedBytes() {
    return queuedBytes;
  }

  public boolean isEmpty() {
    return queue.isEmpty();
  }

  /** Stops writing, and returns the items that were never sent. */
  public List<I> close() {
    closed = true;
    List<I> unsent = new ArrayList<>(queue);
    queue.clear();
    queuedBytes = 0;
    return unsent;
  }
}
