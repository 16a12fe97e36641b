package io.ringstore.server.api;

import io.grpc.stub.StreamObserver;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.server.access.Caller;
import io.ringstore.server.peer.ClusterInit;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.Unary;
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
import java.util.Arrays;
import java.util.List;

/** Founding, status, and repair on request. */
public final class AdminEndpoint extends AdminServiceGrpc.AdminServiceImplBase {
  private final Presence presence;
  private final ClusterInit init;

  public AdminEndpoint(Presence presence, ClusterInit init) {
    this.presence = presence;
    this.init = init;
  }

  @Override
  public void initCluster(InitClusterRequest request, StreamObserver<InitClusterResponse> caller) {
    Unary.answer(
        caller,
        () ->
            init.run(request.getAddressesList())
                .thenApply(
                    created ->
                        InitClusterResponse.newBuilder()
                            .setCluster(metadata().cluster())
                            .setCreated(created)
                            .build()));
  }

  @Override
  public void getCluster(GetClusterRequest request, StreamObserver<Cluster> caller) {
    Unary.answerNow(caller, () -> Caller.current().rights().visible(metadata().cluster()));
  }

  @Override
  public void getStatus(GetStatusRequest request, StreamObserver<ClusterStatus> caller) {
    Unary.answer(caller, () -> presence.require().status(request));
  }

  @Override
  public void getHeat(GetHeatRequest request, StreamObserver<Heat> caller) {
    Unary.answer(caller, () -> presence.require().heat(request));
  }

  @Override
  public void locate(LocateRequest request, StreamObserver<LocateResponse> caller) {
    Unary.answerNow(
        caller,
        () -> {
          Metadata metadata = metadata();
          TableSchema table = metadata.table(request.getTable());
          long token = table.token(request.getPartitionKeyList());
          List<String> replicas =
              Arrays.stream(metadata.replicas(table, token))
                  .mapToObj(member -> metadata.member(member).getName())
                  .toList();
          return LocateResponse.newBuilder().setToken(token).addAllReplicas(replicas).build();
        });
  }

  @Override
  public void repair(RepairRequest request, StreamObserver<RepairResponse> caller) {
    Unary.answer(caller, () -> presence.require().repair(request));
  }

  @Override
  public void check(CheckRequest request, StreamObserver<CheckResponse> caller) {
    Unary.answer(caller, () -> presence.require().check(request));
  }

  @Override
  public void upgrade(UpgradeRequest request, StreamObserver<UpgradeResponse> caller) {
    Unary.answer(caller, () -> presence.require().upgrade(Caller.current(), request));
  }

  private Metadata metadata() {
    return presence.require().membership().metadata();
  }
}
