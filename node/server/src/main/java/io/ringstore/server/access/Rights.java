package io.ringstore.server.access;

import static io.ringstore.cluster.metadata.AccessTransition.CLUSTER;

import com.google.common.collect.Iterables;
import io.ringstore.cluster.metadata.AccessTransition;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Call;
import io.ringstore.v1.CallerInfo;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Grant;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Permission;
import io.ringstore.v1.Reason;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one token allows. A scope is a table, a keyspace, or "" for the cluster. Checks go by name
 * alone, so a refusal does not tell whether something exists. Immutable.
 */
public final class Rights {
  private static final int READ = bits(Permission.READ);
  private static final int WRITE = bits(Permission.WRITE);

  private final CallerInfo info;
  private final Map<String, Integer> bitsByScope = new HashMap<>();
  private final Set<String> keyspacesOfTables = new HashSet<>();
  private final int everywhere;

  Rights(String name, List<Grant> grants) {
    info = CallerInfo.newBuilder().setName(name).addAllGrants(grants).build();
    for (Grant grant : grants) {
      bitsByScope.merge(grant.getScope(), bits(grant.getPermission()), (a, b) -> a | b);
      if (grant.getScope().contains(".")) {
        keyspacesOfTables.add(TableSchema.keyspaceOf(grant.getScope()));
      }
    }
    everywhere = bitsByScope.getOrDefault(CLUSTER, 0);
  }

  static Rights ofAdmin(String name) {
    return new Rights(name, List.of(AccessTransition.CLUSTER_ADMIN));
  }

  public CallerInfo info() {
    return info;
  }

  /** Why a read or a write is not allowed, or null if it is. */
  public @Nullable Failure refusal(Call call) {
    if ((everywhere & READ) != 0 && (everywhere & WRITE) != 0) {
      return null;
    }
    return switch (call.getRequestCase()) {
      case MUTATE -> refusal(call.getMutate());
      case GET -> refusalToRead(call.getGet().getTable());
      case QUERY -> refusalToRead(call.getQuery().getTable());
      case SCAN -> refusalToRead(call.getScan().getTable());
      case REQUEST_NOT_SET -> null; // The coordinator refuses it.
    };
  }

  /** Whether the caller may know that this exists, and how it is defined. */
  public boolean sees(String scope) {
    return on(scope) != 0 || keyspacesOfTables.contains(scope);
  }

  /** Throws {@link Refusal} unless it {@link #sees} the scope. */
  public void requireSight(String scope) {
    if (!sees(scope)) {
      throw new Refusal(lacks(scope.isEmpty() ? "monitor" : "any grant", scope, ""));
    }
  }

  /** The cluster with only the keyspaces and tables that it sees. */
  public Cluster visible(Cluster cluster) {
    return everywhere != 0
        ? cluster
        : cluster.toBuilder()
            .clearKeyspaces()
            .addAllKeyspaces(
                Iterables.filter(cluster.getKeyspacesList(), each -> sees(each.getName())))
            .clearTables()
            .addAllTables(Iterables.filter(cluster.getTablesList(), each -> sees(each.getName())))
            .build();
  }

  void requireAdmin(String scope) {
    if (on(scope) != bits(Permission.ADMIN)) {
      throw new Refusal(lacks("admin", scope, ""));
    }
  }

  private @Nullable Failure refusalToRead(String table) {
    return (on(table) & READ) != 0 ? null : lacks("read", table, "");
  }

  private @Nullable Failure refusal(MutateRequest write) {
    int allowed = on(write.getTable());
    if ((allowed & WRITE) == 0) {
      return lacks("write", write.getTable(), "");
    }
    return (allowed & READ) == 0 && revealsData(write)
        ? lacks("read", write.getTable(), ", which conditions and adds need")
        : null;
  }

  private static boolean revealsData(MutateRequest write) {
    return write.getConditionsCount() > 0
        || Iterables.any(write.getOperationsList(), Operation::hasAdd);
  }

  private int on(String scope) {
    return everywhere
        | bitsByScope.getOrDefault(scope, 0)
        | bitsByScope.getOrDefault(TableSchema.keyspaceOf(scope), 0);
  }

  private Failure lacks(String what, String scope, String why) {
    return Failures.notApplied(
        Reason.PERMISSION_DENIED,
        "token "
            + info.getName()
            + " lacks "
            + what
            + " on "
            + (scope.isEmpty() ? "the cluster" : Failures.quote(scope))
            + why);
  }

  /** Only admin has them all. */
  private static int bits(Permission permission) {
    return switch (permission) {
      case READ -> 1;
      case WRITE -> 2;
      case MONITOR -> 4;
      case ADMIN -> 15;
      case PERMISSION_UNSPECIFIED, UNRECOGNIZED -> 0;
    };
  }
}
