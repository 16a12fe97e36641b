package io.ringstore.server.api;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import com.google.protobuf.Descriptors.Descriptor;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.KnownLength;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.client.wire.PartCount;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.server.runtime.RefusableListener;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Reason;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One client's call, whose bytes count against the {@link Intake}: a request's until it is parsed,
 * and a response's until it is on the socket. Thread-safe, since handlers answer from any thread.
 */
final class MeteredCall extends SimpleForwardingServerCall<InputStream, InputStream> {
  private final Intake intake;
  private final MethodType type;
  private final Room.Share arriving;
  private final Room.Share leaving;
  private final AtomicLong unsent = new AtomicLong();
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile boolean refused;

  MeteredCall(ServerCall<InputStream, InputStream> call, Intake intake, Runnable cutOff) {
    super(call);
    this.intake = intake;
    this.type = call.getMethodDescriptor().getType();
    Runnable evict =
        () -> {
          intake.onRefusal.accept(Reason.OVERLOADED);
          cutOff.run();
        };
    arriving = intake.arriving.newShare(evict);
    leaving = intake.leaving.newShare(evict);
    if (type == MethodType.UNARY) {
      intake.unaryCalls.increment();
    }
  }

  ServerCall.Listener<InputStream> start(
      Metadata headers, ServerCallHandler<InputStream, InputStream> handler) {
    return new Requests(handler.startCall(this, headers));
  }

  /** For the results that the handler keeps before it sends them. */
  Backlog newBacklog() {
    return new Backlog(leaving, intake.onRefusal);
  }

  /** Part of a message has come. */
  void onBytes(long bytes) {
    if (!arriving.fits(bytes)) {
      refuse(
          Failures.notApplied(
              Reason.OVERLOADED,
              "overloaded: this node is receiving too many large requests at once"));
    }
    arriving.add(bytes);
  }

  /** Once, when the last byte has left or the call is cancelled. */
  void onStreamClosed() {
    arriving.close();
    leaving.close();
    if (type == MethodType.UNARY) {
      intake.unaryCalls.decrement();
    }
  }

  @Override
  public void sendHeaders(Metadata headers) {
    if (!refused) {
      super.sendHeaders(headers);
    }
  }

  @Override
  public void sendMessage(InputStream response) {
    if (refused) {
      return;
    }
    int bytes = sizeOf(response);
    super.sendMessage(response);
    // A stream that is still ready has only a few kilobytes waiting.
    if (type.serverSendsOneMessage() || !isReady()) {
      leaving.add(bytes);
      unsent.addAndGet(bytes);
    }
  }

  @Override
  public void close(Status status, Metadata trailers) {
    if (!closed.getAndSet(true)) {
      super.close(status, trailers);
    }
  }

  private void refuse(Failure failure) {
    if (refused) {
      return;
    }
    refused = true;
    intake.onRefusal.accept(failure.getReason());
    // A stream's earlier messages were taken, and their results are lost with it.
    StatusRuntimeException error =
        FailureStatus.toException(
            type.clientSendsOneMessage() ? failure : Failures.unknown(failure));
    close(error.getStatus(), requireNonNull(error.getTrailers()));
    // A stream's status may wait behind unread results, and until then its bytes keep coming.
    if (type.clientSendsOneMessage()) {
      arriving.close();
    }
  }

  private static int sizeOf(InputStream message) {
    try {
      return message.available();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The connection's event loop owns it. */
  private final class Requests extends RefusableListener<InputStream> {
    /** A call's only request stays unparsed, and counted, until the client has ended its side. */
    private @Nullable InputStream only;

    Requests(ServerCall.Listener<InputStream> handler) {
      super(handler);
    }

    @Override
    public void onMessage(InputStream message) {
      try (message) {
        if (refused) {
          return;
        } else if (only != null) {
          throw new Refusal(Reason.INVALID_REQUEST, "this call takes one request, but has two");
        } else if (type.clientSendsOneMessage()) {
          only = inspect(message);
        } else {
          arriving.clear();
          super.onMessage(message.available() < Room.LARGE_BYTES ? message : inspect(message));
        }
      } catch (Refusal refusal) {
        refuse(refusal.failure());
      } catch (IOException e) {
        refuse(Failures.notApplied(Reason.INVALID_REQUEST, "the message is malformed"));
      }
    }

    @Override
    public void onHalfClose() {
      InputStream request = only;
      only = null;
      arriving.close();
      if (!refused && request != null) {
        super.onMessage(request);
      }
      super.onHalfClose();
    }

    @Override
    public void onReady() {
      if (!type.serverSendsOneMessage() && unsent.get() > 0 && isReady()) {
        leaving.remove(unsent.getAndSet(0));
      }
      super.onReady();
    }

    @Override
    protected boolean isRefused() {
      return refused;
    }

    /** A copy of the message, which is refused if it would grow too much when parsed. */
    private InputStream inspect(InputStream message) throws IOException {
      byte[] bytes = new byte[message.available()];
      ByteStreams.readFully(message, bytes);
      if (bytes.length >= Room.LARGE_BYTES) {
        Descriptor input =
            ((ProtoMethodDescriptorSupplier)
                    requireNonNull(getMethodDescriptor().getSchemaDescriptor()))
                .getMethodDescriptor()
                .getInputType();
        PartCount.requireFew(bytes, input);
        return new ByteArrayInputStream(bytes);
      }
      return new Small(bytes);
    }
  }

  /** gRPC parses a message of known length without making a buffer for it. */
  private static final class Small extends ByteArrayInputStream implements KnownLength {
    Small(byte[] bytes) {
      super(bytes);
    }
  }
}
