package io.ringstore.cluster.topology;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Throwables;
import com.google.common.collect.Sets;
import io.ringstore.cluster.member.Membership;
import io.ringstore.cluster.member.Routine;
import io.ringstore.cluster.metadata.Commits;
import io.ringstore.cluster.metadata.Transition;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.NodeRole;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.CompletePlan;
import io.ringstore.peer.v1.Handover;
import io.ringstore.peer.v1.MoveReport;
import io.ringstore.peer.v1.RunningPlan;
import io.ringstore.peer.v1.Settle;
import io.ringstore.routing.peer.Messenger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves plans on: starts one for nodes that have arrived, ends one when the new replicas have
 * caught up, records handovers, and welcomes coordinators. The live member with the lowest number
 * does it. It keeps nothing, and transitions check each step, so it does no harm if two members
 * think that they are the one.
 */
public final class PlanDriver {
  private static final Logger log = LoggerFactory.getLogger(PlanDriver.class);
  private static final long REFUSED_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** With nothing to do, since a new epoch wakes it. */
  private static final long ASLEEP_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(40);
  private static final long POLL_NANOS_PER_MEMBER = TimeUnit.MILLISECONDS.toNanos(2);

  /** Nodes that are started together join in one plan, which moves each row once. */
  private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  /** One that has asked, but is not seen alive yet, is most likely still starting. */
  private static final long STARTING_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** The next members join in after this long with no new epoch, in case the first cannot act. */
  private static final long STALLED_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final int DEPUTIES = 2;

  private final Messenger messenger;
  private final Membership membership;
  private final Commits commits;
  private final Routine routine;
  private int lastMember;
  private long lastArrivalNanos;
  private long epoch;
  private long epochNanos;

  public PlanDriver(Messenger messenger, Membership membership, Commits commits) {
    this.messenger = messenger;
    this.membership = membership;
    this.commits = commits;
    this.routine = new Routine(messenger.loop(), this::pauseNanos, this::round);
  }

  public void start() {
    membership.onChange(routine::wake);
    routine.start();
  }

  private long pauseNanos() {
    ClusterState state = membership.metadata().state();
    boolean busy = state.hasPlan() || state.getArrivalsCount() > 0 || state.getHandoversCount() > 0;
    return busy
        ? POLL_NANOS + POLL_NANOS_PER_MEMBER * state.getCluster().getMembersCount()
        : ASLEEP_NANOS;
  }

  private CompletableFuture<?> round() {
    Metadata metadata = membership.metadata();
    if (metadata.state().getLastMemberNumber() != lastMember) {
      lastMember = metadata.state().getLastMemberNumber();
      lastArrivalNanos = messenger.loop().nanoTime();
    }
    if (metadata.epoch() != epoch) {
      epoch = metadata.epoch();
      epochNanos = messenger.loop().nanoTime();
    }
    long ahead =
        Arrays.stream(membership.peers())
            .filter(peer -> peer < membership.self() && membership.isAlive(peer))
            .count();
    if (ahead > (isStalled() ? DEPUTIES : 0)) {
      return completedFuture(false);
    }
    Set<Integer> participants = MoveReports.participants(metadata);
    return MoveReports.gather(
            messenger,
            new TreeSet<>(Sets.union(participants, metadata.state().getHandoversMap().keySet())))
        .thenCompose(reports -> next(metadata, participants, reports))
        // A step that is refused was overtaken, or must wait; the next round looks again.
        .exceptionallyCompose(
            error ->
                Throwables.getRootCause(error) instanceof Refusal
                    ? messenger.loop().pause(REFUSED_NANOS)
                    : CompletableFuture.failedFuture(error));
  }

  private CompletableFuture<Boolean> next(
      Metadata metadata, Set<Integer> participants, Map<Integer, MoveReport> reports) {
    Settle.Builder settle = Settle.newBuilder();
    reports.forEach(
        (member, report) -> {
          Handover owed = metadata.state().getHandoversMap().get(member);
          boolean stillVotes = MoveReports.leavesWithVote(report, member, metadata);
          if (owed != null && owed.getEpoch() == report.getHandedOver() && !stillVotes) {
            settle.putHandovers(member, owed.getEpoch());
          }
        });
    if (settle.getHandoversCount() > 0) {
      return commits.make(latest -> Command.newBuilder().setSettle(settle)).thenApply(made -> true);
    }
    Integer coordinator =
        Planner.arrivals(metadata, NodeRole.COORDINATOR)
            .filter(membership::isAlive)
            .findFirst()
            .orElse(null);
    if (coordinator != null) {
      return commit(
          latest -> Command.newBuilder().setWelcome(coordinator),
          made -> made.nameOf(coordinator) + " has joined as a coordinator");
    }
    return metadata.state().hasPlan()
        ? complete(metadata, participants, reports)
        : admitArrivals(metadata);
  }

  private CompletableFuture<Boolean> complete(
      Metadata metadata, Set<Integer> participants, Map<Integer, MoveReport> reports) {
    List<Integer> caughtUp =
        participants.stream()
            .filter(member -> MoveReports.hasCaughtUp(reports.get(member), metadata))
            .toList();
    if (participants.stream()
        .anyMatch(
            member ->
                !caughtUp.contains(member)
                    && isWorthWaitingFor(member, reports.get(member), metadata))) {
      return completedFuture(false);
    }
    RunningPlan plan = metadata.state().getPlan();
    CompletePlan complete =
        CompletePlan.newBuilder().setId(plan.getId()).addAllCaughtUp(caughtUp).build();
    return commit(
        latest -> Command.newBuilder().setCompletePlan(complete),
        made -> "Finished the plan: " + plan.getDescription());
  }

  /**
   * Not one that is dead, has a failed store, or cannot even store the plan. Enough others will do.
   */
  private boolean isWorthWaitingFor(int member, @Nullable MoveReport report, Metadata metadata) {
    boolean unable =
        report != null
            && (report.getStoreFailed()
                || (isStalled() && report.getPlan() != metadata.state().getPlan().getId()));
    return membership.isAlive(member) && !unable;
  }

  private boolean isStalled() {
    return messenger.loop().nanoTime() - epochNanos > STALLED_NANOS;
  }

  private CompletableFuture<Boolean> admitArrivals(Metadata metadata) {
    boolean allAlive = Planner.arrivals(metadata, NodeRole.STORAGE).allMatch(membership::isAlive);
    if (waiting(metadata).isEmpty()
        || messenger.loop().nanoTime() - lastArrivalNanos
            < (allAlive ? GATHER_NANOS : STARTING_NANOS)) {
      return completedFuture(false);
    }
    return commit(
        latest ->
            Command.newBuilder()
                .setStartPlan(new Planner(latest, membership::isAlive).join(waiting(latest))),
        made -> "Started a plan: " + made.state().getPlan().getDescription());
  }

  private List<Integer> waiting(Metadata metadata) {
    return Planner.arrivals(metadata, NodeRole.STORAGE).filter(membership::isAlive).toList();
  }

  /** Tries the command here first, so that a step that must wait does not fill the log. */
  private CompletableFuture<Boolean> commit(
      Function<Metadata, Command.Builder> step, Function<Metadata, String> message) {
    return commits
        .make(
            latest -> {
              Command.Builder command = step.apply(latest);
              Transition.apply(latest, command.build());
              return command;
            })
        .thenApply(
            made -> {
              log.info("{}", message.apply(made));
              return true;
            });
  }
}
