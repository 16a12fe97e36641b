package io.ringstore.server.access;

import io.grpc.MethodDescriptor;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.PeerServiceGrpc;
import io.ringstore.peer.v1.RaftServiceGrpc;
import io.ringstore.v1.AccessServiceGrpc;
import io.ringstore.v1.AdminServiceGrpc;
import io.ringstore.v1.AlterTableRequest;
import io.ringstore.v1.BackupServiceGrpc;
import io.ringstore.v1.CheckRequest;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.DropKeyspaceRequest;
import io.ringstore.v1.DropTableRequest;
import io.ringstore.v1.GetHeatRequest;
import io.ringstore.v1.GetTableRequest;
import io.ringstore.v1.LocateRequest;
import io.ringstore.v1.RepairRequest;
import io.ringstore.v1.SchemaServiceGrpc;
import io.ringstore.v1.TopologyServiceGrpc;
import io.ringstore.v1.TruncateTableRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What each RPC needs. One that is not named here is refused to everyone. Immutable. */
final class Rules {
  enum Need {
    /** A node's certificate. No token will do. */
    PEER,
    /** Any valid token. The endpoint checks each entry, or shows only what the token sees. */
    TOKEN,
    /** Any grant on the scope. */
    SIGHT,
    /** Admin on the scope. The call is audited. */
    ADMIN,
    /** The same, for one of the many steps of an action that is audited. Only a failure is. */
    ADMIN_STEP;

    boolean isAdmin() {
      return this == ADMIN || this == ADMIN_STEP;
    }
  }

  /** Without a {@code scope} to read from the request, it is about the whole cluster. */
  record Rule(Need need, @Nullable Function<Object, String> scope) {
    /** Throws {@link Refusal}. With no request yet, it checks what can be checked. */
    void check(Rights rights, @Nullable Object request) {
      String name = scope == null ? "" : request == null ? null : scope.apply(request);
      if (name != null && need.isAdmin()) {
        rights.requireAdmin(name);
      } else if (name != null && need == Need.SIGHT) {
        rights.requireSight(name);
      }
    }
  }

  /** By the name of a method, or of a whole service. */
  private final Map<String, Rule> rules = new HashMap<>();

  Rules() {
    services(Need.PEER, PeerServiceGrpc.SERVICE_NAME, RaftServiceGrpc.SERVICE_NAME);
    services(Need.ADMIN, BackupServiceGrpc.SERVICE_NAME);
    for (String step : List.of("ReadBlock", "LoadBlock", "RenewRestore")) {
      rules.put(BackupServiceGrpc.SERVICE_NAME + "/" + step, new Rule(Need.ADMIN_STEP, null));
    }
    services(
        Need.TOKEN,
        HealthGrpc.SERVICE_NAME,
        ServerReflectionGrpc.SERVICE_NAME,
        "grpc.reflection.v1alpha.ServerReflection");

    methods(
        Need.TOKEN,
        DataServiceGrpc.getMutateMethod(),
        DataServiceGrpc.getGetMethod(),
        DataServiceGrpc.getQueryMethod(),
        DataServiceGrpc.getScanMethod(),
        DataServiceGrpc.getBatchMutateMethod(),
        DataServiceGrpc.getBatchGetMethod(),
        DataServiceGrpc.getPipelineMethod(),
        SchemaServiceGrpc.getListKeyspacesMethod(),
        SchemaServiceGrpc.getListTablesMethod(),
        AdminServiceGrpc.getGetClusterMethod(),
        AccessServiceGrpc.getGetCallerMethod());

    methods(
        Need.SIGHT, AdminServiceGrpc.getGetStatusMethod(), TopologyServiceGrpc.getGetPlanMethod());
    scoped(Need.SIGHT, SchemaServiceGrpc.getGetTableMethod(), GetTableRequest::getName);
    scoped(Need.SIGHT, AdminServiceGrpc.getLocateMethod(), LocateRequest::getTable);

    scoped(
        Need.ADMIN,
        SchemaServiceGrpc.getCreateTableMethod(),
        request -> TableSchema.keyspaceOf(request.getTable().getName()));
    scoped(Need.ADMIN, SchemaServiceGrpc.getAlterTableMethod(), AlterTableRequest::getName);
    scoped(Need.ADMIN, SchemaServiceGrpc.getTruncateTableMethod(), TruncateTableRequest::getName);
    scoped(Need.ADMIN, SchemaServiceGrpc.getDropTableMethod(), DropTableRequest::getName);
    scoped(Need.ADMIN, SchemaServiceGrpc.getDropKeyspaceMethod(), DropKeyspaceRequest::getName);
    scoped(Need.ADMIN, AdminServiceGrpc.getGetHeatMethod(), GetHeatRequest::getScope);
    scoped(Need.ADMIN, AdminServiceGrpc.getRepairMethod(), RepairRequest::getScope);
    scoped(Need.ADMIN, AdminServiceGrpc.getCheckMethod(), CheckRequest::getScope);
    methods(
        Need.ADMIN,
        SchemaServiceGrpc.getCreateKeyspaceMethod(),
        AdminServiceGrpc.getInitClusterMethod(),
        AdminServiceGrpc.getUpgradeMethod(),
        TopologyServiceGrpc.getStartPlanMethod(),
        TopologyServiceGrpc.getCancelPlanMethod(),
        TopologyServiceGrpc.getAcceptDataLossMethod(),
        TopologyServiceGrpc.getThrottlePlansMethod(),
        TopologyServiceGrpc.getRecoverMetadataMethod(),
        AccessServiceGrpc.getCreateRoleMethod(),
        AccessServiceGrpc.getAlterRoleMethod(),
        AccessServiceGrpc.getListRolesMethod(),
        AccessServiceGrpc.getDropRoleMethod(),
        AccessServiceGrpc.getCreateTokenMethod(),
        AccessServiceGrpc.getListTokensMethod(),
        AccessServiceGrpc.getRevokeTokenMethod());
  }

  @Nullable Rule find(MethodDescriptor<?, ?> method) {
    Rule own = rules.get(method.getFullMethodName());
    return own != null ? own : rules.get(method.getServiceName());
  }

  private void services(Need need, String... names) {
    for (String name : names) {
      rules.put(name, new Rule(need, null));
    }
  }

  private void methods(Need need, MethodDescriptor<?, ?>... methods) {
    for (MethodDescriptor<?, ?> method : methods) {
      rules.put(method.getFullMethodName(), new Rule(need, null));
    }
  }

  @SuppressWarnings("unchecked") // A rule is only given the requests of its own method.
  private <Q> void scoped(Need need, MethodDescriptor<Q, ?> method, Function<Q, String> scope) {
    rules.put(method.getFullMethodName(), new Rule(need, request -> scope.apply((Q) request)));
  }
}
