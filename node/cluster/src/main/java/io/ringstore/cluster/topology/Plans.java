package io.ringstore.cluster.topology;

import com.google.common.collect.Sets;
import io.ringstore.cluster.load.Load;
import io.ringstore.cluster.load.LoadSurvey;
import io.ringstore.cluster.member.Futures;
import io.ringstore.cluster.member.Membership;
import io.ringstore.cluster.metadata.Commits;
import io.ringstore.cluster.metadata.Fences;
import io.ringstore.cluster.metadata.Recovery;
import io.ringstore.cluster.metadata.Transition;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Shift;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.FetchMetadata;
import io.ringstore.peer.v1.JoinRequest;
import io.ringstore.peer.v1.MoveReport;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.RunningPlan;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.v1.AcceptDataLossResponse;
import io.ringstore.v1.CancelPlanResponse;
import io.ringstore.v1.JoinPreview;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeProgress;
import io.ringstore.v1.Plan;
import io.ringstore.v1.PlanStatus;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Rebalance;
import io.ringstore.v1.RecoverMetadataRequest;
import io.ringstore.v1.RecoverMetadataResponse;
import io.ringstore.v1.StartPlanRequest;
import io.ringstore.v1.ThrottlePlansResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;

/** What operators and arriving nodes ask of the topology. The control loop owns it. */
public final class Plans {
  private static final Duration FETCH_TIMEOUT = Duration.ofSeconds(10);

  private final Messenger messenger;
  private final Membership membership;
  private final Commits commits;
  private final Executor background;
  private final LoadSurvey survey;

  public Plans(
      Messenger messenger,
      Membership membership,
      Commits commits,
      LoadSurvey survey,
      Executor background) {
    this.messenger = messenger;
    this.membership = membership;
    this.commits = commits;
    this.background = background;
    this.survey = survey;
  }

  public CompletableFuture<ClusterState> admit(JoinRequest request) {
    return commits.make(metadata -> arrival(request, metadata)).thenApply(Metadata::state);
  }

  public CompletableFuture<Plan> start(StartPlanRequest request) {
    if (Dismissal.isAskedBy(request, membership.metadata())) {
      return new Dismissal(request, membership::isAlive).start(membership.metadata(), commits);
    }
    return survey
        .measure(request.getRebalance().getBy())
        .thenComposeAsync(loads -> start(request, loads), messenger.loop());
  }

  private CompletableFuture<Plan> start(StartPlanRequest request, List<Load> loads) {
    List<Load> sizes = request.getRebalance().getBy() == Rebalance.Measure.SIZE ? loads : List.of();
    if (request.getDryRun()) {
      return CompletableFuture.supplyAsync(
          () ->
              PlanView.of(
                      preview(request, loads, membership.metadata()), membership::isAlive, sizes)
                  .toBuilder()
                  .clearId()
                  .build(),
          background);
    }
    if (request.hasJoin()) {
      throw new Refusal(
          Reason.INVALID_REQUEST,
          "a join can only be previewed; a node joins when it is started with the setting join");
    }
    return commits
        .make(
            metadata ->
                Command.newBuilder()
                    .setStartPlan(preview(request, loads, metadata).state().getPlan()))
        .thenApply(made -> PlanView.of(made, membership::isAlive, sizes));
  }

  public CompletableFuture<CancelPlanResponse> cancel() {
    RunningPlan plan = running();
    return commits
        .make(metadata -> Command.newBuilder().setCancelPlan(plan.getId()))
        .thenApply(
            made -> CancelPlanResponse.newBuilder().setDescription(plan.getDescription()).build());
  }

  public CompletableFuture<AcceptDataLossResponse> acceptDataLoss() {
    long id = running().getId();
    return commits
        .make(metadata -> Command.newBuilder().setAcceptDataLoss(id))
        .thenApply(made -> AcceptDataLossResponse.getDefaultInstance());
  }

  public CompletableFuture<ThrottlePlansResponse> throttle(long bytesPerSecond) {
    if (bytesPerSecond < 0) {
      throw new Refusal(Reason.INVALID_REQUEST, "a rate cannot be negative");
    }
    return commits
        .make(metadata -> Command.newBuilder().setThrottle(bytesPerSecond))
        .thenApply(made -> ThrottlePlansResponse.getDefaultInstance());
  }

  public CompletableFuture<PlanStatus> status() {
    Metadata metadata = membership.metadata();
    ClusterState state = metadata.state();
    Set<Integer> participants = MoveReports.participants(metadata);
    Set<Integer> debtors = new TreeSet<>(state.getHandoversMap().keySet());
    return MoveReports.gather(messenger, Sets.union(participants, debtors))
        .thenApplyAsync(
            reports -> {
              PlanStatus.Builder status =
                  PlanStatus.newBuilder()
                      .setBytesPerSecond(state.getStreamBytesPerSecond())
                      .setCancelledPlan(state.getCancelledPlan())
                      .setEpoch(metadata.epoch());
              if (state.hasPlan()) {
                status.setPlan(PlanView.of(metadata, membership::isAlive));
              }
              for (int member : participants) {
                MoveReport report = reports.get(member);
                NodeProgress progress =
                    report != null && report.getPlan() == state.getPlan().getId()
                        ? report.getProgress()
                        : NodeProgress.getDefaultInstance();
                status.addProgress(
                    progress.toBuilder().setNode(metadata.nameOf(member)).setUp(report != null));
              }
              for (int member : debtors) {
                MoveReport report = reports.getOrDefault(member, MoveReport.getDefaultInstance());
                status
                    .addHandingOverBuilder()
                    .setNode(metadata.nameOf(member))
                    .setUp(reports.containsKey(member))
                    .setWaitingFor(handoverWaitsFor(metadata, member, report));
              }
              state.getArrivalsMap().keySet().stream()
                  .sorted()
                  .filter(member -> !state.getPlan().containsTokens(member))
                  .forEach(member -> status.addQueued(metadata.nameOf(member)));
              return status.build();
            },
            background);
  }

  /** Needs every survivor, since any of them may be the only one with the newest metadata. */
  public CompletableFuture<RecoverMetadataResponse> recover(RecoverMetadataRequest request) {
    Metadata known = membership.metadata();
    Set<Integer> lost =
        request.getLostList().stream()
            .map(name -> known.member(name).getNumber())
            .collect(Collectors.toSet());
    List<Member> voters = known.members().stream().filter(Member::getVoter).toList();
    if (2 * voters.stream().filter(voter -> !lost.contains(voter.getNumber())).count()
        > voters.size()) {
      throw new Refusal(
          Reason.CONFLICT,
          "the metadata voters keep their majority without those nodes; use: ringstore node remove");
    }
    List<CompletableFuture<Reply>> states = new ArrayList<>();
    for (Member member : known.members()) {
      boolean gone = lost.contains(member.getNumber()) || member.getFenced();
      if (gone == membership.isAlive(member.getNumber())) {
        throw new Refusal(
            Reason.CONFLICT,
            "%s is %s",
            member.getName(),
            gone ? "up, so it is not lost" : "down; start it, or name it as lost too");
      }
      if (!gone) {
        states.add(
            messenger.call(
                member.getNumber(),
                Request.newBuilder().setFetchMetadata(FetchMetadata.getDefaultInstance()),
                FETCH_TIMEOUT));
      }
    }
    return Futures.allAsList(states)
        .thenCompose(
            fetched -> {
              if (!fetched.stream().allMatch(Reply::hasMetadata)) {
                throw new Refusal(
                    Reason.NODE_UNAVAILABLE, "a surviving node did not answer; try again");
              }
              ClusterState latest =
                  fetched.stream()
                      .map(reply -> reply.getMetadata().getState())
                      .max(Comparator.comparingLong(state -> state.getCluster().getEpoch()))
                      .orElseThrow();
              ClusterState recovered = Recovery.of(known.advance(latest), lost);
              List<String> names =
                  recovered.getCluster().getMembersList().stream()
                      .filter(Member::getVoter)
                      .map(Member::getName)
                      .toList();
              long survivors =
                  recovered.getCluster().getMembersList().stream()
                      .filter(member -> !member.getFenced())
                      .count();
              return commits
                  .spread(recovered)
                  .thenApply(
                      missed -> {
                        // Any survivor that has it passes it on, so one is enough.
                        if (missed.size() == survivors) {
                          throw new Refusal(
                              Failures.unknown(
                                  Reason.NODE_UNAVAILABLE,
                                  "no node could store the recovered metadata; their logs have more"));
                        }
                        return RecoverMetadataResponse.newBuilder().addAllVoters(names).build();
                      });
            });
  }

  /** A member that leaves keeps its vote until the voter that is to follow it has taken over. */
  private String handoverWaitsFor(Metadata metadata, int member, MoveReport report) {
    if (!report.getHandoverWaitsFor().isEmpty()
        || !MoveReports.leavesWithVote(report, member, metadata)) {
      return report.getHandoverWaitsFor();
    }
    return metadata.members().stream()
        .filter(other -> other.getVoter() && !membership.isAlive(other.getNumber()))
        .map(voter -> "the metadata voter " + voter.getName() + " is down; start it, or remove it")
        .findFirst()
        .orElse("");
  }

  private RunningPlan running() {
    ClusterState state = membership.metadata().state();
    if (!state.hasPlan()) {
      throw new Refusal(Reason.CONFLICT, "no plan is running");
    }
    return state.getPlan();
  }

  private Command.Builder arrival(JoinRequest request, Metadata metadata) {
    if (request.getVnodes() < 1 || request.getVnodes() > Limits.VNODES) {
      throw new Refusal(
          Reason.INVALID_REQUEST,
          "a node takes 1 to %d tokens, not %d",
          Limits.VNODES,
          request.getVnodes());
    }
    boolean known =
        metadata.members().stream()
            .anyMatch(member -> member.getId().equals(request.getMember().getId()));
    if (!known
        && !request.getReplace().isEmpty()
        && membership.isAlive(metadata.member(request.getReplace()).getNumber())) {
      throw new Refusal(
          Reason.CONFLICT, "%s is up, and only a dead node can be replaced", request.getReplace());
    }
    return Command.newBuilder().setArrive(request);
  }

  /** The metadata as it would be with the plan started. */
  private Metadata preview(StartPlanRequest request, List<Load> loads, Metadata now) {
    Metadata base = now;
    for (JoinPreview.Node node : request.getJoin().getNodesList()) {
      Member.Builder member =
          Member.newBuilder()
              .setId("preview " + node.getName())
              .setAddress("preview " + node.getName())
              .setName(node.getName())
              .setDc(node.getDc())
              .setRack(node.getRack());
      base =
          Transition.apply(
              base,
              arrival(
                      JoinRequest.newBuilder()
                          .setFeatureLevel(Metadata.FEATURE_LEVEL)
                          .setMember(member)
                          .setVnodes(node.getVnodes())
                          .setReplace(node.getReplace())
                          .build(),
                      base)
                  .build());
    }
    Metadata started =
        Transition.apply(
            base,
            Command.newBuilder()
                .setStartPlan(new Planner(base, membership::isAlive).plan(request, loads))
                .build());
    if (!request.hasJoin()) {
      requireAlive(started, request.getAcceptDataLoss());
    }
    return started;
  }

  /** Refuses a plan that could only wait. */
  private void requireAlive(Metadata started, boolean acceptDataLoss) {
    for (Keyspace keyspace : started.cluster().getKeyspacesList()) {
      Shift shift = started.shift(keyspace);
      for (int range : shift.changedRanges()) {
        for (int gainer :
            shift.gainers(range).filter(member -> !membership.isAlive(member)).toArray()) {
          throw new Refusal(
              Reason.CONFLICT,
              "%s would gain ranges, but is down; start it, or remove it too",
              started.nameOf(gainer));
        }
        if (!acceptDataLoss
            && !Fences.meetEveryQuorum(
                shift.before().replicas(range), membership::isAlive, started)) {
          throw new Refusal(
              Reason.CONFLICT,
              "too few replicas of keyspace %s are alive to hold every acknowledged write (down: %s); start them, or use --accept-data-loss",
              keyspace.getName(),
              Arrays.stream(shift.before().replicas(range))
                  .filter(member -> !membership.isAlive(member))
                  .mapToObj(started::nameOf)
                  .collect(Collectors.joining(", ")));
        }
      }
    }
  }
}
