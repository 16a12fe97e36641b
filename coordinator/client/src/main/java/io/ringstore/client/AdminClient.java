package io.ringstore.client;

import io.ringstore.client.UnaryCalls.Effect;
import io.ringstore.v1.AdminServiceGrpc;
import io.ringstore.v1.CheckRequest;
import io.ringstore.v1.CheckResponse;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.GetClusterRequest;
import io.ringstore.v1.GetHeatRequest;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.Heat;
import io.ringstore.v1.InitClusterRequest;
import io.ringstore.v1.InitClusterResponse;
import io.ringstore.v1.LocateRequest;
import io.ringstore.v1.LocateResponse;
import io.ringstore.v1.RepairRequest;
import io.ringstore.v1.RepairResponse;
import io.ringstore.v1.UpgradeRequest;
import io.ringstore.v1.UpgradeResponse;

/**
 * The admin service. Calls block, fail with {@link RingstoreException}, and go to the first contact
 * point that answers.
 */
public final class AdminClient {
  private final UnaryCalls calls;

  AdminClient(UnaryCalls calls) {
    this.calls = calls;
  }

  /**
   * Founds a cluster. The caller may repeat it; the client does not, since another node could name
   * other founders.
   */
  public InitClusterResponse initCluster(InitClusterRequest request) {
    return calls.call(AdminServiceGrpc.getInitClusterMethod(), request, Effect.CHANGE);
  }

  /** Returns the members, tokens and schema. */
  public Cluster getCluster(GetClusterRequest request) {
    return calls.call(AdminServiceGrpc.getGetClusterMethod(), request, Effect.READ);
  }

  /** Reports each node's state and load, as the answering node sees them. */
  public ClusterStatus getStatus(GetStatusRequest request) {
    return calls.call(AdminServiceGrpc.getGetStatusMethod(), request, Effect.READ);
  }

  /** Names the busiest nodes, partitions and ranges of the last seconds. */
  public Heat getHeat(GetHeatRequest request) {
    return calls.call(AdminServiceGrpc.getGetHeatMethod(), request, Effect.READ);
  }

  /** Names the token and the replicas of a partition. */
  public LocateResponse locate(LocateRequest request) {
    return calls.call(AdminServiceGrpc.getLocateMethod(), request, Effect.READ);
  }

  /** Brings replicas into agreement now. Much data needs a long {@code adminTimeout}. */
  public RepairResponse repair(RepairRequest request) {
    return calls.call(AdminServiceGrpc.getRepairMethod(), request, Effect.REPEATABLE_CHANGE);
  }

  /** Raises the feature level to the newest that every node knows. It cannot be lowered again. */
  public UpgradeResponse upgrade(UpgradeRequest request) {
    return calls.call(AdminServiceGrpc.getUpgradeMethod(), request, Effect.REPEATABLE_CHANGE);
  }

  /** Has every node reread its rows, and reports where replicas differ. */
  public CheckResponse check(CheckRequest request) {
    return calls.call(AdminServiceGrpc.getCheckMethod(), request, Effect.READ);
  }
}
