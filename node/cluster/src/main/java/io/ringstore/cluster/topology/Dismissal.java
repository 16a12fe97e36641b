package io.ringstore.cluster.topology;

import io.ringstore.cluster.metadata.Commits;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.Dismiss;
import io.ringstore.peer.v1.RunningPlan;
import io.ringstore.v1.NodeNames;
import io.ringstore.v1.Plan;
import io.ringstore.v1.StartPlanRequest;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;

/** The leaving or removal of nodes that only coordinate, which takes one command and no plan. */
final class Dismissal {
  private final StartPlanRequest request;
  private final IntPredicate alive;

  Dismissal(StartPlanRequest request, IntPredicate alive) {
    this.request = request;
    this.alive = alive;
  }

  /** Whether the request takes out coordinators and nothing else. May throw {@link Refusal}. */
  static boolean isAskedBy(StartPlanRequest request, Metadata metadata) {
    NodeNames names = request.hasRemove() ? request.getRemove() : request.getDecommission();
    return names.getNamesCount() > 0
        && names.getNamesList().stream()
            .allMatch(name -> metadata.member(name).getCoordinatorOnly());
  }

  CompletableFuture<Plan> start(Metadata now, Commits commits) {
    Plan.Builder answer =
        Plan.newBuilder().setImmediate(true).setDescription(planned(now).getDescription());
    return request.getDryRun()
        ? CompletableFuture.completedFuture(answer.build())
        : commits.make(this::command).thenApply(made -> answer.setId(made.epoch()).build());
  }

  private Command.Builder command(Metadata metadata) {
    return Command.newBuilder()
        .setDismiss(
            Dismiss.newBuilder()
                .addAllMembers(new TreeSet<>(planned(metadata).getTokensMap().keySet()))
                .setDead(request.hasRemove()));
  }

  /** The same nodes may leave or be removed as in a plan, and it is described alike. */
  private RunningPlan planned(Metadata metadata) {
    return new Planner(metadata, alive).plan(request, List.of()).build();
  }
}
