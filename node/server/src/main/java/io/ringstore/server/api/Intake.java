package io.ringstore.server.api;

import static java.util.Objects.requireNonNull;

import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServerStreamTracer;
import io.ringstore.v1.Reason;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory of clients' calls outside the coordinator, over all connections: messages that
 * are still arriving, and results that have yet to leave. Thread-safe.
 */
public final class Intake extends ServerStreamTracer.Factory implements ServerInterceptor {
  final Room arriving;
  final Room leaving;
  final LongAdder unaryCalls = new LongAdder();
  final Consumer<Reason> onRefusal;

  /**
   * While memory is short, a client that keeps some for longer than {@code patience} is cut off.
   */
  public Intake(long heapBytes, Duration patience, Consumer<Reason> onRefusal) {
    // The least heap has room for the largest message, and for the results of the largest batch.
    this.arriving = new Room(heapBytes / 4, patience, System::nanoTime);
    this.leaving = new Room(heapBytes * 5 / 32, patience, System::nanoTime);
    this.onRefusal = onRefusal;
  }

  /** The service behind this guard. Its server must also have this as a tracer factory. */
  public ServerServiceDefinition guard(ServerServiceDefinition service) {
    return ServerInterceptors.intercept(ServerInterceptors.useInputStreamMessages(service), this);
  }

  /** Whether a unary call is open, or a result has yet to leave. An idle stream is no work. */
  public boolean isBusy() {
    return unaryCalls.sum() > 0 || leaving.used() > 0;
  }

  @Override
  public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
    return new Tracer();
  }

  @Override
  @SuppressWarnings("unchecked") // A guarded service takes and gives its messages as streams.
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    Tracer tracer = requireNonNull(Tracer.KEY.get());
    MeteredCall metered =
        new MeteredCall((ServerCall<InputStream, InputStream>) call, this, tracer::cutOff);
    tracer.call = metered;
    return (ServerCall.Listener<Q>)
        metered.start(headers, (ServerCallHandler<InputStream, InputStream>) next);
  }

  /** That of the guarded handler which runs on this thread. */
  static MeteredCall currentCall() {
    return requireNonNull(requireNonNull(Tracer.KEY.get()).call);
  }

  /** Only a tracer hears of a message before it is whole. The connection's event loop calls it. */
  private static final class Tracer extends ServerStreamTracer {
    static final Context.Key<Tracer> KEY = Context.key("intake");

    /** Null for a service that is not guarded. */
    @Nullable MeteredCall call;

    private volatile Context.@Nullable CancellableContext context;

    @Override
    public Context filterContext(Context parent) {
      Context.CancellableContext own = parent.withValue(KEY, this).withCancellation();
      context = own;
      return own;
    }

    /**
     * A status would wait behind the results that the client does not read. gRPC resets a stream,
     * and drops its buffers, only when its context times out.
     */
    void cutOff() {
      requireNonNull(context)
          .cancel(new TimeoutException("overloaded: this call was too slow to send or to read"));
    }

    @Override
    public void inboundWireSize(long bytes) {
      if (call != null) {
        call.onBytes(bytes);
      }
    }

    @Override
    public void streamClosed(io.grpc.Status status) {
      if (call != null) {
        call.onStreamClosed();
      }
    }
  }
}
