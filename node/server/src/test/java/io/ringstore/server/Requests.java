package io.ringstore.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Message;
import com.google.protobuf.NullValue;
import com.google.protobuf.TextFormat;
import com.google.rpc.ErrorInfo;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.CreateKeyspaceRequest;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.Delete;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Put;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Short ways to write requests, and to check how they fail. */
final class Requests {
  static final Value NULL = Value.newBuilder().setNullValue(NullValue.NULL_VALUE).build();

  private Requests() {}

  /** A message from protobuf's text format. */
  static <T extends Message> T message(Class<T> type, String text) {
    try {
      return TextFormat.parse(text, type);
    } catch (TextFormat.ParseException e) {
      throw new IllegalArgumentException(text, e);
    }
  }

  static Value number(long number) {
    return Value.newBuilder().setIntValue(number).build();
  }

  static Value text(String text) {
    return Value.newBuilder().setTextValue(text).build();
  }

  static CreateKeyspaceRequest keyspace(String name, int replicas) {
    return CreateKeyspaceRequest.newBuilder()
        .setKeyspace(Keyspace.newBuilder().setName(name))
        .setReplicationFactor(replicas)
        .build();
  }

  /** The table {@code (k int, v text)}, for which {@link #put} and {@link #get} are made. */
  static CreateTableRequest simpleTable(String name) {
    return message(
        CreateTableRequest.class,
        "table { name: '"
            + name
            + "' partition_key { name: 'k' type: 'int' } columns { name: 'v' type: 'text' } }");
  }

  static MutateRequest put(String table, int k, String v, Consistency level) {
    return mutate(
        table, k, Operation.newBuilder().setPut(Put.newBuilder().putColumns("v", text(v))), level);
  }

  static MutateRequest delete(String table, int k, Consistency level) {
    return mutate(table, k, Operation.newBuilder().setDelete(Delete.getDefaultInstance()), level);
  }

  private static MutateRequest mutate(
      String table, int k, Operation.Builder operation, Consistency level) {
    return MutateRequest.newBuilder()
        .setTable(table)
        .addPartitionKey(number(k))
        .addOperations(operation)
        .setConsistency(level)
        .build();
  }

  static GetRequest get(String table, int k, Consistency level) {
    return GetRequest.newBuilder()
        .setTable(table)
        .addPartitionKey(number(k))
        .setConsistency(level)
        .build();
  }

  /** Checks a unary call's failure as a caller with only generated stubs would see it. */
  @CanIgnoreReturnValue
  static String assertNotApplied(Status.Code code, Reason reason, ThrowingCallable call) {
    StatusRuntimeException error = catchThrowableOfType(StatusRuntimeException.class, call);
    assertThat(error).as("the call's error").isNotNull();
    assertThat(error.getStatus().getCode()).as(error.getMessage()).isEqualTo(code);
    assertThat(trailer(error, "ringstore-reason")).as(error.getMessage()).isEqualTo(reason.name());
    assertThat(trailer(error, "ringstore-outcome")).isEqualTo(Outcome.NOT_APPLIED.name());
    try {
      ErrorInfo info = StatusProto.fromThrowable(error).getDetails(0).unpack(ErrorInfo.class);
      assertThat(info.getDomain() + " " + info.getReason()).isEqualTo("ringstore " + reason);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return error.getStatus().getDescription();
  }

  private static String trailer(StatusRuntimeException error, String name) {
    return error.getTrailers().get(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER));
  }
}
