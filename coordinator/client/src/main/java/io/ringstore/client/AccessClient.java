package io.ringstore.client;

import io.ringstore.client.UnaryCalls.Effect;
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
import io.ringstore.v1.RevokeTokenRequest;
import io.ringstore.v1.RevokeTokenResponse;
import io.ringstore.v1.Role;

/** Roles and tokens of a secure cluster. Calls block, and fail with {@link RingstoreException}. */
public final class AccessClient {
  private final UnaryCalls calls;

  AccessClient(UnaryCalls calls) {
    this.calls = calls;
  }

  /** Tells which token this client shows, and what that allows. */
  public CallerInfo getCaller(GetCallerRequest request) {
    return calls.call(AccessServiceGrpc.getGetCallerMethod(), request, Effect.READ);
  }

  public Role createRole(CreateRoleRequest request) {
    return calls.call(AccessServiceGrpc.getCreateRoleMethod(), request, Effect.CHANGE);
  }

  /** Adds and removes grants. The role's tokens follow at once. */
  public Role alterRole(AlterRoleRequest request) {
    return calls.call(AccessServiceGrpc.getAlterRoleMethod(), request, Effect.CHANGE);
  }

  public ListRolesResponse listRoles(ListRolesRequest request) {
    return calls.call(AccessServiceGrpc.getListRolesMethod(), request, Effect.READ);
  }

  /** Removes a role that no token has. */
  public DropRoleResponse dropRole(DropRoleRequest request) {
    return calls.call(AccessServiceGrpc.getDropRoleMethod(), request, Effect.CHANGE);
  }

  /** Only this response holds the secret. If it is lost, revoke the token and make another. */
  public CreateTokenResponse createToken(CreateTokenRequest request) {
    return calls.call(AccessServiceGrpc.getCreateTokenMethod(), request, Effect.CHANGE);
  }

  public ListTokensResponse listTokens(ListTokensRequest request) {
    return calls.call(AccessServiceGrpc.getListTokensMethod(), request, Effect.READ);
  }

  /** Returns once every node refuses the token, but for those that the response names. */
  public RevokeTokenResponse revokeToken(RevokeTokenRequest request) {
    return calls.call(AccessServiceGrpc.getRevokeTokenMethod(), request, Effect.CHANGE);
  }
}
