package io.ringstore.server.api;

import io.grpc.stub.StreamObserver;
import io.ringstore.cluster.topology.Plans;
import io.ringstore.server.access.Caller;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.Unary;
import io.ringstore.v1.AcceptDataLossRequest;
import io.ringstore.v1.AcceptDataLossResponse;
import io.ringstore.v1.CancelPlanRequest;
import io.ringstore.v1.CancelPlanResponse;
import io.ringstore.v1.GetPlanRequest;
import io.ringstore.v1.Plan;
import io.ringstore.v1.PlanStatus;
import io.ringstore.v1.RecoverMetadataRequest;
import io.ringstore.v1.RecoverMetadataResponse;
import io.ringstore.v1.StartPlanRequest;
import io.ringstore.v1.ThrottlePlansRequest;
import io.ringstore.v1.ThrottlePlansResponse;
import io.ringstore.v1.TopologyServiceGrpc;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Plans, and the recovery of the metadata. */
public final class TopologyEndpoint extends TopologyServiceGrpc.TopologyServiceImplBase {
  private final Presence presence;

  public TopologyEndpoint(Presence presence) {
    this.presence = presence;
  }

  @Override
  public void startPlan(StartPlanRequest request, StreamObserver<Plan> caller) {
    answer(caller, plans -> plans.start(request));
  }

  @Override
  public void getPlan(GetPlanRequest request, StreamObserver<PlanStatus> caller) {
    answer(caller, Plans::status);
  }

  @Override
  public void cancelPlan(CancelPlanRequest request, StreamObserver<CancelPlanResponse> caller) {
    answer(caller, Plans::cancel);
  }

  @Override
  public void acceptDataLoss(
      AcceptDataLossRequest request, StreamObserver<AcceptDataLossResponse> caller) {
    answer(caller, Plans::acceptDataLoss);
  }

  @Override
  public void throttlePlans(
      ThrottlePlansRequest request, StreamObserver<ThrottlePlansResponse> caller) {
    answer(caller, plans -> plans.throttle(request.getBytesPerSecond()));
  }

  @Override
  public void recoverMetadata(
      RecoverMetadataRequest request, StreamObserver<RecoverMetadataResponse> caller) {
    answer(caller, plans -> plans.recover(request));
  }

  private <T> void answer(StreamObserver<T> caller, Function<Plans, CompletableFuture<T>> request) {
    Unary.answer(caller, () -> presence.require().plans(Caller.current(), request));
  }
}
