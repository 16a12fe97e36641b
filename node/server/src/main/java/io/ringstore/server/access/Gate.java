package io.ringstore.server.access;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyServerBuilder;
import io.ringstore.client.Credentials;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.model.failure.Refusal;
import io.ringstore.server.access.Rules.Need;
import io.ringstore.server.access.Rules.Rule;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.tls.NodeTls;
import io.ringstore.server.tls.Secrets;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.Reason;
import java.net.SocketAddress;
import java.time.InstantSource;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Stands before every service of a secure node. A caller without a credential is refused on its
 * headers, before a byte of its request is asked for. Thread-safe.
 */
public final class Gate implements ServerInterceptor {
  private static final long HANDSHAKE_SECONDS = 10;

  private final NodeTls tls;
  private final Presence presence;
  private final Keyring keyring;
  private final Rules rules = new Rules();
  private final Lobby lobby = new Lobby();
  private final AuditLog audit =
      new AuditLog(InstantSource.system(), LoggerFactory.getLogger("audit")::info);

  /** {@code mayFound} is false for a node that has a cluster, or is set to join one. */
  public Gate(NodeTls tls, Presence presence, boolean mayFound) {
    this.tls = tls;
    this.presence = presence;
    this.keyring = new Keyring(presence, tls::adminTokenHash, mayFound);
  }

  /** Gives a server its socket and its TLS. Each service must also be intercepted by this. */
  public void secure(NettyServerBuilder server) {
    server
        .channelFactory(() -> lobby.newServerChannel(tls::follow))
        .sslContext(tls.serving())
        .handshakeTimeout(HANDSHAKE_SECONDS, TimeUnit.SECONDS);
  }

  public ByteString adminTokenHash() {
    return tls.adminTokenHash();
  }

  /**
   * Whether a token has any grant on the whole cluster. A refusal is audited and counted, unless
   * there was no token: every browser asks without one first.
   */
  public boolean mayObserve(@Nullable String token, SocketAddress from, String action) {
    if (token == null) {
      return false;
    }
    Rights rights = keyring.find(Secrets.hash(token));
    try {
      Caller.unlessRevoked(rights).requireSight("");
      return true;
    } catch (Refusal refusal) {
      audit.record(
          rights == null ? null : rights.info().getName(),
          AuditLog.describe(from),
          action,
          null,
          refusal.failure());
      presence.countRefusal(refusal.failure().getReason());
      return false;
    }
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    Rule rule = rules.find(call.getMethodDescriptor());
    Caller caller;
    Rights rights;
    try {
      if (rule == null) {
        throw new Refusal(Reason.PERMISSION_DENIED, "no role allows this call");
      } else if (rule.need() == Need.PEER) {
        requirePeer(call);
        lobby.admit(call.getAttributes());
        return next.startCall(call, headers);
      }
      caller = authenticate(headers);
      rights = caller.rights();
    } catch (Refusal refusal) {
      audit.record(null, call, null, refusal.failure());
      presence.countRefusal(refusal.failure().getReason());
      StatusRuntimeException error = FailureStatus.toException(refusal.failure());
      call.close(error.getStatus(), requireNonNull(error.getTrailers()));
      return new ServerCall.Listener<>() {};
    }
    lobby.admit(call.getAttributes());
    Context context = Context.current().withValue(Caller.KEY, caller);
    if (rule.need() == Need.TOKEN && checksItself(call.getMethodDescriptor())) {
      return Contexts.interceptCall(context, call, headers, next);
    }
    GuardedCall<Q, R> guarded =
        new GuardedCall<>(call, rule, caller, rights.info().getName(), audit);
    return guarded.start(() -> Contexts.interceptCall(context, guarded, headers, next));
  }

  /** A pipeline whose token is revoked first answers the calls that it has taken. */
  private static boolean checksItself(MethodDescriptor<?, ?> method) {
    return DataServiceGrpc.SERVICE_NAME.equals(method.getServiceName());
  }

  private void requirePeer(ServerCall<?, ?> call) {
    SSLSession session = call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION);
    if (session == null || !tls.isPeer(session)) {
      throw new Refusal(
          Reason.UNAUTHENTICATED,
          "only nodes may make this call, with a certificate from tls_ca that has the name in tls_peer_name");
    }
  }

  private Caller authenticate(Metadata headers) {
    String header = headers.get(Credentials.HEADER);
    int start = Credentials.SCHEME.length();
    if (header == null || !header.regionMatches(true, 0, Credentials.SCHEME, 0, start)) {
      throw new Refusal(
          Reason.UNAUTHENTICATED,
          "this cluster is secure; send the header `authorization: Bearer TOKEN`");
    }
    ByteString hash = Secrets.hash(header.substring(start));
    if (presence.find() == null && keyring.find(hash) == null) {
      // The token may be good, so its holder should ask another node.
      throw new Refusal(
          Reason.NOT_INITIALIZED,
          "this node is not in a cluster yet; founding one takes the token whose hash is in its admin_token_hash file");
    }
    return new Caller(() -> keyring.find(hash), metadata -> keyring.findIn(metadata, hash));
  }
}
