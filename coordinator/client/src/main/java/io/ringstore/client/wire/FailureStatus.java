package io.ringstore.client.wire;

import com.google.common.base.Enums;
import com.google.protobuf.Any;
import com.google.rpc.ErrorInfo;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.ringstore.model.failure.Failures;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import java.util.Objects;

/** Carries a {@link Failure} as the status and trailers of a unary call. */
public final class FailureStatus {
  private static final Metadata.Key<String> REASON =
      Metadata.Key.of("ringstore-reason", Metadata.ASCII_STRING_MARSHALLER);
  private static final Metadata.Key<String> OUTCOME =
      Metadata.Key.of("ringstore-outcome", Metadata.ASCII_STRING_MARSHALLER);

  private FailureStatus() {}

  public static StatusRuntimeException toException(Failure failure) {
    Metadata trailers = new Metadata();
    trailers.put(REASON, failure.getReason().name());
    trailers.put(OUTCOME, failure.getOutcome().name());
    ErrorInfo info =
        ErrorInfo.newBuilder()
            .setDomain("ringstore")
            .setReason(failure.getReason().name())
            .putMetadata("outcome", failure.getOutcome().name())
            .build();
    return StatusProto.toStatusRuntimeException(
        com.google.rpc.Status.newBuilder()
            .setCode(failure.getCode())
            .setMessage(failure.getMessage())
            .addDetails(Any.pack(info))
            .build(),
        trailers);
  }

  /** The failure behind a failed call. One that no node explained has an unknown outcome. */
  public static Failure fromThrowable(Throwable error) {
    Status status = Status.fromThrowable(error);
    String mismatch = TlsMismatch.explain(status);
    if (mismatch != null) {
      return Failures.notApplied(Reason.UNAUTHENTICATED, mismatch);
    }
    Metadata trailers =
        Objects.requireNonNullElseGet(Status.trailersFromThrowable(error), Metadata::new);
    Reason bare =
        switch (status.getCode()) {
          case DEADLINE_EXCEEDED -> Reason.TIMEOUT;
          case UNAVAILABLE, CANCELLED -> Reason.NODE_UNAVAILABLE;
          default -> Reason.INTERNAL;
        };
    return Failure.newBuilder()
        .setCode(status.getCode().value())
        .setMessage(Objects.requireNonNullElse(status.getDescription(), error.toString()))
        .setReason(named(Reason.class, trailers, REASON, bare))
        .setOutcome(named(Outcome.class, trailers, OUTCOME, Outcome.OUTCOME_UNKNOWN))
        .build();
  }

  private static <E extends Enum<E>> E named(
      Class<E> type, Metadata trailers, Metadata.Key<String> key, E otherwise) {
    String name = trailers.get(key);
    return name == null ? otherwise : Enums.getIfPresent(type, name).or(otherwise);
  }
}
