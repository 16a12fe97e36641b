package io.ringstore.server.api;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.stub.StreamObserver;
import io.ringstore.cluster.metadata.Commits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.peer.v1.AccessChange;
import io.ringstore.peer.v1.AccessState;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.StoredToken;
import io.ringstore.server.access.Caller;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.SystemClock;
import io.ringstore.server.runtime.Unary;
import io.ringstore.server.tls.Secrets;
import io.ringstore.v1.AccessServiceGrpc;
import io.ringstore.v1.AlterRoleRequest;
import io.ringstore.v1.CallerInfo;
import io.ringstore.v1.CreateRoleRequest;
import io.ringstore.v1.CreateTokenRequest;
import io.ringstore.v1.CreateTokenResponse;
import io.ringstore.v1.DropRoleRequest;
import io.ringstore.v1.DropRoleResponse;
import io.ringstore.v1.GetCallerRequest;
import io.ringstore.v1.ListRolesRequest;
import io.ringstore.v1.ListRolesResponse;
import io.ringstore.v1.ListTokensRequest;
import io.ringstore.v1.ListTokensResponse;
import io.ringstore.v1.Reason;
import io.ringstore.v1.RevokeTokenRequest;
import io.ringstore.v1.RevokeTokenResponse;
import io.ringstore.v1.Role;
import io.ringstore.v1.TokenInfo;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/** Roles and tokens. Lists come from this node's metadata; changes go through the log. */
public final class AccessEndpoint extends AccessServiceGrpc.AccessServiceImplBase {
  private final Presence presence;

  public AccessEndpoint(Presence presence) {
    this.presence = presence;
  }

  @Override
  public void getCaller(GetCallerRequest request, StreamObserver<CallerInfo> caller) {
    Unary.answerNow(caller, AccessEndpoint::requireSecure);
  }

  @Override
  public void createRole(CreateRoleRequest request, StreamObserver<Role> caller) {
    changeRole(
        AccessChange.newBuilder().setCreateRole(request), request.getRole().getName(), caller);
  }

  @Override
  public void alterRole(AlterRoleRequest request, StreamObserver<Role> caller) {
    changeRole(AccessChange.newBuilder().setAlterRole(request), request.getName(), caller);
  }

  @Override
  public void listRoles(ListRolesRequest request, StreamObserver<ListRolesResponse> caller) {
    Unary.answerNow(
        caller, () -> ListRolesResponse.newBuilder().addAllRoles(access().getRolesList()).build());
  }

  @Override
  public void dropRole(DropRoleRequest request, StreamObserver<DropRoleResponse> caller) {
    Unary.answer(
        caller,
        () ->
            commit(AccessChange.newBuilder().setDropRole(request))
                .thenApply(after -> DropRoleResponse.getDefaultInstance()));
  }

  @Override
  public void createToken(CreateTokenRequest request, StreamObserver<CreateTokenResponse> caller) {
    Unary.answer(
        caller,
        () -> {
          String secret = Secrets.newToken();
          TokenInfo info =
              TokenInfo.newBuilder()
                  .setName(request.getName())
                  .addAllRoles(new TreeSet<>(request.getRolesList()))
                  .setCreateTimeMicros(new SystemClock().wallMicros())
                  .setCreator(requireSecure().getName())
                  .build();
          StoredToken.Builder stored =
              StoredToken.newBuilder().setInfo(info).setHash(Secrets.hash(secret));
          return commit(AccessChange.newBuilder().setCreateToken(stored))
              .thenApply(
                  after ->
                      CreateTokenResponse.newBuilder().setToken(info).setSecret(secret).build());
        });
  }

  @Override
  public void listTokens(ListTokensRequest request, StreamObserver<ListTokensResponse> caller) {
    Unary.answerNow(
        caller,
        () ->
            ListTokensResponse.newBuilder()
                .addAllTokens(Lists.transform(access().getTokensList(), StoredToken::getInfo))
                .build());
  }

  @Override
  public void revokeToken(RevokeTokenRequest request, StreamObserver<RevokeTokenResponse> caller) {
    Unary.answer(
        caller,
        () ->
            commit(AccessChange.newBuilder().setRevokeToken(request))
                .thenApply(
                    made ->
                        RevokeTokenResponse.newBuilder()
                            .addAllUnconfirmedNodes(
                                Lists.transform(made.unconfirmed(), made.metadata()::nameOf))
                            .build()));
  }

  private void changeRole(AccessChange.Builder change, String name, StreamObserver<Role> caller) {
    Unary.answer(
        caller,
        () ->
            commit(change)
                .thenApply(
                    after ->
                        Iterables.find(
                            after.metadata().state().getAccess().getRolesList(),
                            role -> role.getName().equals(name))));
  }

  /** A secret that is given for a name by mistake must not reach the log, which is on disk. */
  private CompletableFuture<Commits.Made> commit(AccessChange.Builder change) {
    requireSecure();
    if (Secrets.holdsToken(change.toString())) {
      throw new Refusal(
          Reason.INVALID_REQUEST, "that is a token's secret, where a name is expected");
    }
    return presence.require().commit(Caller.current(), Command.newBuilder().setAccess(change));
  }

  private AccessState access() {
    requireSecure();
    return presence.require().membership().metadata().state().getAccess();
  }

  /** Roles in an insecure cluster would look like a protection, and be none. */
  @CanIgnoreReturnValue
  private static CallerInfo requireSecure() {
    if (!Caller.current().hasToken()) {
      throw new Refusal(
          Reason.CONFLICT,
          "this cluster is insecure, so it has no roles or tokens; see: ringstore tls init --help");
    }
    return Caller.current().rights().info();
  }
}
