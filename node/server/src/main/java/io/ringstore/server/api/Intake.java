package io.ringstore.server.api;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import com.google.protobuf.Descriptors.Descriptor;
import io.grpc.Context;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServerStreamTracer;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Reason;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory of clients' messages before they are requests: the bytes of those that are
 * still arriving, over all connections, and what one can grow to when it is parsed. Thread-safe.
 */
public final class Intake extends ServerStreamTracer.Factory implements ServerInterceptor {
  /** Smaller messages are not looked into, and are refused only at twice the limit. */
  private static final int LARGE_BYTES = 512 << 10;

  private static final Context.Key<Arrival> ARRIVAL = Context.key("arrival");

  private final long limit;
  private final AtomicLong arriving = new AtomicLong();

  /** {@code limit} must leave room for the largest message. */
  public Intake(long limit) {
    this.limit = limit;
  }

  /** The service behind this guard. Its server must also have this as a tracer factory. */
  public ServerServiceDefinition guard(ServerServiceDefinition service) {
    return ServerInterceptors.intercept(ServerInterceptors.useInputStreamMessages(service), this);
  }

  @Override
  public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
    return new Arrival();
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    Arrival arrival = requireNonNull(ARRIVAL.get());
    arrival.call = call;
    return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
      @Override
      @SuppressWarnings("unchecked") // A guarded service takes its messages as streams.
      public void onMessage(Q message) {
        try (InputStream bytes = (InputStream) message) {
          if (arrival.call != null) {
            super.onMessage(bytes.available() < LARGE_BYTES ? message : (Q) inspect(bytes, call));
          }
        } catch (Refusal refusal) {
          arrival.refuse(refusal.failure());
        } catch (IOException e) {
          arrival.refuse(Failures.notApplied(Reason.INVALID_REQUEST, "the message is malformed"));
        }
      }

      @Override
      public void onHalfClose() {
        if (arrival.call != null) {
          super.onHalfClose();
        }
      }

      @Override
      public void onComplete() {
        if (arrival.call != null) {
          super.onComplete();
        } else {
          super.onCancel();
        }
      }
    };
  }

  private static InputStream inspect(InputStream message, ServerCall<?, ?> call)
      throws IOException {
    byte[] bytes = new byte[message.available()];
    ByteStreams.readFully(message, bytes);
    Descriptor type =
        ((ProtoMethodDescriptorSupplier)
                requireNonNull(call.getMethodDescriptor().getSchemaDescriptor()))
            .getMethodDescriptor()
            .getInputType();
    PartCount.requireFew(bytes, type);
    return new ByteArrayInputStream(bytes);
  }

  /** One call's message that is on its way in. Its connection's event loop owns it. */
  private final class Arrival extends ServerStreamTracer {
    /** Null for a service that is not guarded, and once the call is refused. */
    @Nullable ServerCall<?, ?> call;

    private long bytes;

    @Override
    public Context filterContext(Context context) {
      return context.withValue(ARRIVAL, this);
    }

    @Override
    public void inboundWireSize(long more) {
      if (call == null) {
        return;
      }
      bytes += more;
      if (arriving.addAndGet(more) > (bytes < LARGE_BYTES ? 2 * limit : limit)) {
        refuse(
            Failures.notApplied(
                Reason.OVERLOADED,
                "overloaded: this node is receiving too many large requests at once"));
      }
    }

    @Override
    public void inboundMessageRead(int number, long wireSize, long uncompressedSize) {
      release();
    }

    @Override
    public void streamClosed(io.grpc.Status status) {
      release();
    }

    void refuse(Failure failure) {
      ServerCall<?, ?> open = call;
      call = null;
      release();
      if (open != null) {
        StatusRuntimeException error = FailureStatus.toException(failure);
        open.close(error.getStatus(), requireNonNull(error.getTrailers()));
      }
    }

    private void release() {
      arriving.addAndGet(-bytes);
      bytes = 0;
    }
  }
}
