package io.ringstore.cluster.metadata;

import com.google.common.base.Ascii;
import com.google.protobuf.ByteString;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.AccessChange;
import io.ringstore.peer.v1.AccessState;
import io.ringstore.peer.v1.StoredToken;
import io.ringstore.v1.AlterRoleRequest;
import io.ringstore.v1.Grant;
import io.ringstore.v1.Permission;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Role;
import io.ringstore.v1.TokenInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The part of a {@link Transition} that changes who may do what. As pure as the rest. */
public final class AccessTransition {
  /** The scope of a grant on everything. */
  public static final String CLUSTER = "*";

  public static final Grant CLUSTER_ADMIN =
      Grant.newBuilder().setPermission(Permission.ADMIN).setScope(CLUSTER).build();

  private static final String FIRST_NAME = "admin";
  private static final Pattern NAME =
      Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0," + (Limits.NAME_CHARS - 1) + "}");
  private static final int ROLES = 1_000;
  private static final int TOKENS = 5_000;
  private static final int GRANTS = 10_000;
  private static final int ROLES_OF_TOKEN = 16;

  private final Metadata before;
  private final Map<String, Role> roles = new TreeMap<>();
  private final Map<String, StoredToken> tokens = new TreeMap<>();

  private AccessTransition(Metadata before) {
    this.before = before;
    AccessState access = before.state().getAccess();
    access.getRolesList().forEach(role -> roles.put(role.getName(), role));
    access.getTokensList().forEach(token -> tokens.put(token.getInfo().getName(), token));
  }

  /** What a secure cluster is founded with. */
  static AccessState first(ByteString hash) {
    TokenInfo.Builder info = TokenInfo.newBuilder().setName(FIRST_NAME).addRoles(FIRST_NAME);
    return AccessState.newBuilder()
        .addRoles(Role.newBuilder().setName(FIRST_NAME).addGrants(CLUSTER_ADMIN))
        .addTokens(StoredToken.newBuilder().setInfo(info).setHash(hash))
        .setFoundingHash(hash)
        .build();
  }

  /** Without the grants on what is gone, so that nothing new inherits them with its name. */
  static AccessState within(AccessState access, Set<String> keyspaces, Set<String> tables) {
    Predicate<String> exists =
        scope -> scope.equals(CLUSTER) || keyspaces.contains(scope) || tables.contains(scope);
    AccessState.Builder kept = access.toBuilder().clearRoles();
    for (Role role : access.getRolesList()) {
      List<Grant> grants =
          role.getGrantsList().stream().filter(grant -> exists.test(grant.getScope())).toList();
      kept.addRoles(role.toBuilder().clearGrants().addAllGrants(grants));
    }
    return kept.build();
  }

  static AccessState apply(Metadata before, AccessChange change) {
    AccessTransition next = new AccessTransition(before);
    boolean hadAdmin = next.hasAdmin();
    switch (change.getChangeCase()) {
      case CREATE_ROLE -> next.createRole(change.getCreateRole().getRole());
      case ALTER_ROLE -> next.alterRole(change.getAlterRole());
      case DROP_ROLE -> next.dropRole(change.getDropRole().getName());
      case CREATE_TOKEN -> next.createToken(change.getCreateToken());
      case REVOKE_TOKEN -> next.revokeToken(change.getRevokeToken().getName());
      case CHANGE_NOT_SET -> throw new Refusal(Reason.INVALID_REQUEST, "the command has no change");
    }
    if (hadAdmin && !next.hasAdmin()) {
      throw new Refusal(
          Reason.CONFLICT,
          "no token would have admin on the cluster; create another that has, first");
    }
    return before.state().getAccess().toBuilder()
        .clearRoles()
        .addAllRoles(next.roles.values())
        .clearTokens()
        .addAllTokens(next.tokens.values())
        .build();
  }

  private void createRole(Role role) {
    requireNew("role", role.getName(), roles, ROLES);
    put(role.getName(), role.getGrantsList());
  }

  private void alterRole(AlterRoleRequest request) {
    List<Grant> grants = new ArrayList<>(role(request.getName()).getGrantsList());
    for (Grant grant : request.getRemoveGrantsList()) {
      if (!grants.remove(grant)) {
        throw new Refusal(
            Reason.INVALID_REQUEST,
            "role %s has no grant of %s on %s",
            request.getName(),
            Ascii.toLowerCase(grant.getPermission().name()),
            Failures.quote(grant.getScope()));
      }
    }
    grants.addAll(request.getAddGrantsList());
    put(request.getName(), grants);
  }

  private void put(String name, List<Grant> asked) {
    List<Grant> grants =
        asked.stream()
            .map(this::checked)
            .distinct()
            .sorted(Comparator.comparing(Grant::getScope).thenComparing(Grant::getPermissionValue))
            .toList();
    roles.put(name, Role.newBuilder().setName(name).addAllGrants(grants).build());
    long all = roles.values().stream().mapToLong(Role::getGrantsCount).sum();
    Limits.check("the cluster", all, GRANTS, "grants with these");
  }

  private Grant checked(Grant grant) {
    Permission permission = grant.getPermission();
    String scope = grant.getScope();
    if (permission == Permission.PERMISSION_UNSPECIFIED
        || permission == Permission.UNRECOGNIZED
        || scope.isEmpty()) {
      throw new Refusal(
          Reason.INVALID_REQUEST,
          "a grant needs a permission, and a scope: '*', a keyspace or a table");
    }
    if (!scope.equals(CLUSTER)) {
      if (permission == Permission.MONITOR) {
        throw new Refusal(Reason.INVALID_REQUEST, "monitor can only be granted on the cluster");
      }
      var unused = before.tablesIn(scope); // Refuses what does not exist.
    }
    return Grant.newBuilder().setPermission(permission).setScope(scope).build();
  }

  private void dropRole(String name) {
    roles.remove(role(name).getName());
    for (StoredToken token : tokens.values()) {
      if (token.getInfo().getRolesList().contains(name)) {
        throw new Refusal(
            Reason.CONFLICT,
            "token %s has role %s; revoke it first",
            token.getInfo().getName(),
            name);
      }
    }
  }

  private void createToken(StoredToken token) {
    TokenInfo info = token.getInfo();
    requireNew("token", info.getName(), tokens, TOKENS);
    if (info.getRolesCount() == 0) {
      throw new Refusal(Reason.INVALID_REQUEST, "a token needs at least one role");
    }
    Limits.check("the token", info.getRolesCount(), ROLES_OF_TOKEN, "roles");
    info.getRolesList().forEach(this::role);
    tokens.put(info.getName(), token);
  }

  private void revokeToken(String name) {
    if (tokens.remove(name) == null) {
      throw new Refusal(Reason.UNKNOWN_TOKEN_NAME, "no token is named %s", Failures.quote(name));
    }
  }

  private boolean hasAdmin() {
    return tokens.values().stream()
        .flatMap(token -> token.getInfo().getRolesList().stream())
        .distinct()
        .anyMatch(name -> role(name).getGrantsList().contains(CLUSTER_ADMIN));
  }

  private Role role(String name) {
    Role role = roles.get(name);
    if (role == null) {
      throw new Refusal(Reason.UNKNOWN_ROLE, "there is no role %s", Failures.quote(name));
    }
    return role;
  }

  private static void requireNew(String what, String name, Map<String, ?> taken, int limit) {
    if (!NAME.matcher(name).matches()) {
      throw new Refusal(
          Reason.INVALID_REQUEST,
          "%s cannot name a %s: use up to %d letters, digits, '.', '_' and '-', starting with a letter or a digit",
          Failures.quote(name),
          what,
          Limits.NAME_CHARS);
    }
    if (taken.containsKey(name)) {
      throw new Refusal(Reason.ALREADY_EXISTS, "%s %s already exists", what, name);
    }
    Limits.check("the cluster", taken.size() + 1L, limit, what + "s with this one");
  }
}
