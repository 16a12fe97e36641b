package io.ringstore.server.access;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.model.failure.Refusal;
import io.ringstore.server.access.Rules.Need;
import io.ringstore.server.access.Rules.Rule;
import io.ringstore.server.runtime.RefusableListener;
import io.ringstore.v1.Failure;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds a call to its rule: at its start, at each request, and at each response of a stream. An
 * admin's call is audited once, as it ends. Thread-safe, since handlers answer from any thread.
 */
final class GuardedCall<Q, R> extends SimpleForwardingServerCall<Q, R> {
  private final Rule rule;
  private final Caller caller;
  private final String who;
  private final AuditLog audit;
  private @Nullable String firstRequest;
  private boolean ended;
  private volatile boolean refused;

  GuardedCall(ServerCall<Q, R> call, Rule rule, Caller caller, String who, AuditLog audit) {
    super(call);
    this.rule = rule;
    this.caller = caller;
    this.who = who;
    this.audit = audit;
  }

  /** A handler of one request is not run before that has come, and so the audit can show it. */
  ServerCall.Listener<Q> start(Supplier<ServerCall.Listener<Q>> handler) {
    if (!getMethodDescriptor().getType().clientSendsOneMessage() && !allows(null)) {
      return new ServerCall.Listener<>() {};
    }
    return new RefusableListener<>(handler.get()) {
      @Override
      public void onMessage(Q request) {
        if (allows(request)) {
          super.onMessage(request);
        }
      }

      @Override
      protected boolean isRefused() {
        return refused;
      }

      @Override
      public void onCancel() {
        // A unary change goes on without its caller, and is audited when its outcome is known.
        if (!getMethodDescriptor().getType().serverSendsOneMessage()
            || !getMethodDescriptor().getType().clientSendsOneMessage()) {
          close(Status.CANCELLED, new Metadata());
        }
        super.onCancel();
      }
    };
  }

  @Override
  public synchronized void sendHeaders(Metadata headers) {
    if (!ended) {
      super.sendHeaders(headers);
    }
  }

  @Override
  public synchronized void sendMessage(R response) {
    if (!ended && (getMethodDescriptor().getType().serverSendsOneMessage() || allows(null))) {
      super.sendMessage(response);
    }
  }

  @Override
  public synchronized void close(Status status, Metadata trailers) {
    if (ended) {
      return;
    }
    ended = true;
    if (status.isOk() ? rule.need() == Need.ADMIN : rule.need().isAdmin()) {
      Failure failure =
          status.isOk() ? null : FailureStatus.fromThrowable(status.asException(trailers));
      audit.record(who, this, firstRequest, failure);
    }
    super.close(status, trailers);
  }

  /** Ends the call if it says no. */
  private synchronized boolean allows(@Nullable Q request) {
    if (firstRequest == null && rule.need() == Need.ADMIN && request instanceof Message message) {
      firstRequest = AuditLog.describe(message);
    }
    try {
      caller.require(rights -> rule.check(rights, request));
    } catch (Refusal refusal) {
      refused = true;
      StatusRuntimeException error = FailureStatus.toException(refusal.failure());
      close(error.getStatus(), requireNonNull(error.getTrailers()));
    }
    return !refused;
  }
}
