package io.ringstore.client;

import io.ringstore.client.wire.PartCount;
import io.ringstore.client.wire.Sockets;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.v1.Failure;
import io.ringstore.v1.PipelineRequest;
import io.ringstore.v1.Reason;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Bounds the number and the size of unfinished requests. Thread-safe. */
final class Admission {
  /** A larger message would make the node end the stream, and fail the calls that share it. */
  private static final int MAX_REQUEST_BYTES = Sockets.MAX_MESSAGE_BYTES - 1024;

  private final int maxRequests;
  private final long maxBytes;
  private final AtomicInteger requests = new AtomicInteger();
  private final AtomicLong bytes = new AtomicLong();

  Admission(int maxRequests, long maxBytes) {
    this.maxRequests = maxRequests;
    this.maxBytes = maxBytes;
  }

  /** Returns null if the request is let in; {@link #leave} must then follow. */
  @Nullable Failure enter(Request<?> request) {
    int size = request.bytes;
    // A part takes two bytes or more.
    if (size > MAX_REQUEST_BYTES || (size > Limits.MESSAGE_PARTS && hasTooManyParts(request))) {
      return Failures.notApplied(
          Reason.LIMIT_EXCEEDED,
          "a request of %,d bytes is too large, or has too many values, to send; split it"
              .formatted(size));
    }
    int others = requests.getAndIncrement();
    long otherBytes = bytes.getAndAdd(size);
    if (others < maxRequests && (others == 0 || otherBytes + size <= maxBytes)) {
      return null;
    }
    leave(size);
    return Failures.notApplied(
        Reason.OVERLOADED,
        "the client has %,d requests of %,d bytes in flight, which is its limit; wait for some"
            .formatted(others, otherBytes));
  }

  /** Such a frame would end the stream too. A large request has a frame to itself. */
  private static boolean hasTooManyParts(Request<?> request) {
    PipelineRequest.Builder frame = PipelineRequest.newBuilder();
    request.fill(frame.addCallsBuilder());
    try {
      var unused =
          PartCount.requireFew(frame.build().toByteArray(), PipelineRequest.getDescriptor());
      return false;
    } catch (Refusal | IOException e) {
      return true;
    }
  }

  void leave(int size) {
    bytes.addAndGet(-size);
    requests.decrementAndGet();
  }
}
