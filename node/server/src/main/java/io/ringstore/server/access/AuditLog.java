package io.ringstore.server.access;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.google.common.base.Ascii;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.grpc.Grpc;
import io.grpc.ServerCall;
import io.ringstore.server.tls.Secrets;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes one line of ASCII JSON for each admin action and each failed authentication. Lines of
 * calls that changed nothing are rationed, so that nobody can push the history out of a rotated
 * file with them. Thread-safe.
 */
final class AuditLog {
  static final int LINES_PER_MINUTE = 60;

  private static final int TEXT_CHARS = 2_000;
  private static final int DESCRIBED_BYTES = 64 << 10;
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  private final InstantSource clock;
  private final Consumer<String> lines;

  /** By token and outcome, so that a flood hides only more of the same. Strangers share one. */
  private final Map<Kind, Ration> rations = new ConcurrentHashMap<>();

  private record Kind(@Nullable String who, String outcome) {}

  AuditLog(InstantSource clock, Consumer<String> lines) {
    this.clock = clock;
    this.lines = lines;
  }

  /** A request as text. Its bytes are left out, since rows travel as such. */
  static String describe(Message request) {
    Message shown = withoutBytes(request);
    return shown.getSerializedSize() > DESCRIBED_BYTES
        ? "(" + request.getSerializedSize() + " bytes)"
        : TextFormat.printer()
            .escapingNonAscii(false)
            .emittingSingleLine(true)
            .printToString(shown)
            .strip();
  }

  static String describe(@Nullable SocketAddress caller) {
    return caller instanceof InetSocketAddress remote
        ? HostAndPort.fromParts(InetAddresses.toAddrString(remote.getAddress()), remote.getPort())
            .toString()
        : "";
  }

  private static Message withoutBytes(Message message) {
    Message.Builder kept = message.newBuilderForType();
    message
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (field.getType() == FieldDescriptor.Type.MESSAGE && field.isRepeated()) {
                ((List<?>) value)
                    .forEach(each -> kept.addRepeatedField(field, withoutBytes((Message) each)));
              } else if (field.getType() == FieldDescriptor.Type.MESSAGE) {
                kept.setField(field, withoutBytes((Message) value));
              } else if (field.getType() != FieldDescriptor.Type.BYTES) {
                kept.setField(field, value);
              }
            });
    return kept.build();
  }

  /** {@code who} is the name of the caller's token, if it has a valid one. */
  void record(
      @Nullable String who,
      ServerCall<?, ?> call,
      @Nullable String request,
      @Nullable Failure failure) {
    String from = describe(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
    record(who, from, call.getMethodDescriptor().getFullMethodName(), request, failure);
  }

  void record(
      @Nullable String who,
      String from,
      String action,
      @Nullable String request,
      @Nullable Failure failure) {
    Instant now = clock.instant();
    boolean refused =
        failure != null
            && (who == null
                || failure.getReason() == Reason.PERMISSION_DENIED
                || failure.getReason() == Reason.UNAUTHENTICATED);
    String outcome = refused ? "refused" : outcome(failure);
    long omitted =
        refused || (failure != null && failure.getOutcome() == Outcome.NOT_APPLIED)
            ? rations.computeIfAbsent(new Kind(who, outcome), kind -> new Ration()).take(now)
            : 0;
    if (omitted < 0) {
      return;
    }
    StringWriter line = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(line)) {
      json.writeStartObject();
      json.writeStringField("time", now.toString());
      json.writeStringField("who", who);
      json.writeStringField("from", from);
      json.writeStringField("action", shown(action));
      if (request != null) {
        json.writeStringField("request", shown(request));
      }
      json.writeStringField("outcome", outcome);
      if (failure != null) {
        json.writeStringField("reason", failure.getReason().name());
        json.writeStringField("message", shown(failure.getMessage()));
      }
      if (omitted > 0) {
        json.writeNumberField("omitted", omitted);
      }
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    lines.accept(line.toString());
  }

  private static String outcome(@Nullable Failure failure) {
    return failure == null
        ? "done"
        : failure.getOutcome() == Outcome.NOT_APPLIED ? "failed" : "unknown";
  }

  private static String shown(String text) {
    return Ascii.truncate(Secrets.redact(text), TEXT_CHARS, "...");
  }

  private static final class Ration {
    private long minute;
    private int used;
    private long omitted;

    /** How many were omitted before this one, or -1 if it is omitted too. */
    synchronized long take(Instant now) {
      if (minute != now.getEpochSecond() / 60) {
        minute = now.getEpochSecond() / 60;
        used = 0;
      }
      if (used == LINES_PER_MINUTE) {
        omitted++;
        return -1;
      }
      used++;
      long before = omitted;
      omitted = 0;
      return before;
    }
  }
}
