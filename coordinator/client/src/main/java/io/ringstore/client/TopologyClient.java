package io.ringstore.client;

import io.ringstore.client.UnaryCalls.Effect;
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

/**
 * The topology service. Calls block, and fail with {@link RingstoreException}. A change whose
 * outcome is unknown is not repeated, except a throttle: {@link #getPlan} tells what became of it.
 */
public final class TopologyClient {
  private final UnaryCalls calls;

  TopologyClient(UnaryCalls calls) {
    this.calls = calls;
  }

  /** Starts a plan, or shows what it would do. It does not wait for the plan to end. */
  public Plan startPlan(StartPlanRequest request) {
    return calls.call(
        TopologyServiceGrpc.getStartPlanMethod(),
        request,
        request.getDryRun() ? Effect.READ : Effect.CHANGE);
  }

  /** Reports the running plan, and what is left of earlier ones. */
  public PlanStatus getPlan(GetPlanRequest request) {
    return calls.call(TopologyServiceGrpc.getGetPlanMethod(), request, Effect.READ);
  }

  /** Backs out of the running plan. Its joining nodes are removed, and stop. */
  public CancelPlanResponse cancelPlan(CancelPlanRequest request) {
    return calls.call(TopologyServiceGrpc.getCancelPlanMethod(), request, Effect.CHANGE);
  }

  /** Lets the running plan go on though acknowledged writes may be on dead nodes alone. */
  public AcceptDataLossResponse acceptDataLoss(AcceptDataLossRequest request) {
    return calls.call(TopologyServiceGrpc.getAcceptDataLossMethod(), request, Effect.CHANGE);
  }

  /** Limits the rate at which each node copies data, for this plan and later ones. */
  public ThrottlePlansResponse throttlePlans(ThrottlePlansRequest request) {
    return calls.call(
        TopologyServiceGrpc.getThrottlePlansMethod(), request, Effect.REPEATABLE_CHANGE);
  }

  /** Founds a new metadata group, and shuts the lost nodes out for ever. */
  public RecoverMetadataResponse recoverMetadata(RecoverMetadataRequest request) {
    return calls.call(TopologyServiceGrpc.getRecoverMetadataMethod(), request, Effect.CHANGE);
  }
}
