package io.ringstore.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.cluster.backup.Backups;
import io.ringstore.cluster.load.LoadSurvey;
import io.ringstore.cluster.load.RecentTraffic;
import io.ringstore.cluster.load.StoredSizes;
import io.ringstore.cluster.member.Background;
import io.ringstore.cluster.member.Generations;
import io.ringstore.cluster.member.Heartbeats;
import io.ringstore.cluster.member.Membership;
import io.ringstore.cluster.member.NodeFiles;
import io.ringstore.cluster.member.Retirement;
import io.ringstore.cluster.metadata.Commits;
import io.ringstore.cluster.metadata.Mandate;
import io.ringstore.cluster.metadata.MetadataLog;
import io.ringstore.cluster.metadata.Updates;
import io.ringstore.cluster.metadata.Upgrade;
import io.ringstore.cluster.repair.Healing;
import io.ringstore.cluster.repair.Hints;
import io.ringstore.cluster.repair.Mover;
import io.ringstore.cluster.repair.RepairContext;
import io.ringstore.cluster.repair.Traffic;
import io.ringstore.cluster.topology.PlanDriver;
import io.ringstore.cluster.topology.Plans;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.MoveReport;
import io.ringstore.peer.v1.NodeRecord;
import io.ringstore.peer.v1.RaiseLevel;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.Coordinator;
import io.ringstore.routing.peer.Budget;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.peer.Replies;
import io.ringstore.routing.peer.Transport;
import io.ringstore.routing.time.ClusterClock;
import io.ringstore.routing.time.Loop;
import io.ringstore.storage.Store;
import io.ringstore.v1.CheckRequest;
import io.ringstore.v1.CheckResponse;
import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.GetHeatRequest;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.Heat;
import io.ringstore.v1.NodeLoad;
import io.ringstore.v1.Reason;
import io.ringstore.v1.RepairRequest;
import io.ringstore.v1.RepairResponse;
import io.ringstore.v1.UpgradeRequest;
import io.ringstore.v1.UpgradeResponse;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires one member's protocols together. Thread-safe: it hands work to the loop that owns it. */
public final class ClusterNode {
  private static final Logger log = LoggerFactory.getLogger(ClusterNode.class);
  private static final Duration DATA_TICK = Duration.ofMillis(5);
  private static final Duration CONTROL_TICK = Duration.ofMillis(50);

  final Membership membership;
  final Store store;
  final NodeSettings settings;
  final ClusterClock clock;
  final Hints hints;
  final Traffic traffic = new Traffic();
  final Budget requestBudget;
  final Budget replyBudget;

  final List<Coordinator> coordinators = new CopyOnWriteArrayList<>();
  private final SplittableRandom seeds;
  private final Loop control;
  private final NodeFiles files;
  private final Generations generations;
  private final Heartbeats heartbeats;
  private final MetadataLog metadataLog;
  private final Updates updates;
  private final Commits commits;
  private final Function<Mandate, Plans> plans;
  private final PlanDriver driver;
  private final Mover mover;
  private final Healing healing;
  private final StatusReport status;
  private final Backups backups;
  private final List<Lane> lanes = new CopyOnWriteArrayList<>();
  private final RecentTraffic recentTraffic;
  private final LoadSurvey survey;
  private final CompletableFuture<Retirement> retired = new CompletableFuture<>();
  private volatile boolean serving;

  public ClusterNode(
      Membership membership,
      NodeRecord record,
      Store store,
      NodeSettings settings,
      Surroundings world) {
    this.membership = membership;
    this.store = store;
    this.settings = settings;
    requestBudget = new Budget(world.heapBytes() * 3 / 32);
    replyBudget = new Budget(world.heapBytes() / 8);
    seeds = new SplittableRandom(world.random().nextLong());
    control = world.control();
    files = world.files();
    clock = new ClusterClock(world.clock());
    hints = new Hints(settings.maxHints());
    Messenger messenger = new Lane(this, control, CONTROL_TICK, world.peers()).messenger();

    generations = new Generations(record, files, control, this::retire);
    heartbeats = new Heartbeats(messenger, membership, clock, generations);
    updates = new Updates(messenger, membership);
    membership.connect(
        store,
        updates::catchUp,
        peer -> control.execute(() -> heartbeats.recheck(peer)),
        () -> control.execute(() -> generations.retire(Retirement.REMOVED)));

    metadataLog = world.log();
    commits =
        new Commits(
            messenger, membership, metadataLog, world.random(), store.threads().background());
    driver = new PlanDriver(messenger, membership, commits);
    // Links of its own, so that a large copy never keeps a heartbeat waiting.
    Messenger bulk = new Lane(this, control, CONTROL_TICK, world.peers()).messenger();
    RepairContext repair =
        new RepairContext(
            bulk,
            membership,
            store,
            clock,
            world.random(),
            traffic,
            () -> generations.retire(Retirement.OUTDATED),
            null);
    healing =
        new Healing(
            repair, messenger, commits, hints, settings.repairInterval(), settings.purgeDelay());
    mover = new Mover(repair);
    recentTraffic = new RecentTraffic(control, lanes);
    survey = new LoadSurvey(bulk, store.threads().background());
    plans =
        mandate ->
            new Plans(
                messenger,
                membership,
                commits.under(mandate),
                survey,
                store.threads().background());
    status = new StatusReport(messenger, store, healing);
    backups =
        new Backups(
            messenger,
            bulk,
            membership,
            commits,
            clock,
            requestBudget,
            store.threads().background());
  }

  /** Starts talking to peers. The future completes when the node serves. */
  public CompletableFuture<Boolean> start() {
    return onControl(heartbeats::start)
        .thenApply(
            introduced -> {
              serving = true;
              healing.start();
              mover.start();
              driver.start();
              backups.start();
              recentTraffic.start();
              return true;
            });
  }

  /** Completes if the node stops serving for good, once it has recorded that. */
  public CompletableFuture<Retirement> retired() {
    return retired;
  }

  public Lane newLane(Loop loop, Function<Transport.Inbox, Transport> peers) {
    Lane lane = new Lane(this, loop, DATA_TICK, peers);
    coordinators.add(lane.coordinator());
    lanes.add(lane);
    return lane;
  }

  /** For one loop. */
  synchronized RandomGenerator newRandom() {
    return seeds.split();
  }

  public boolean isServing() {
    return serving;
  }

  public Membership membership() {
    return membership;
  }

  public Store store() {
    return store;
  }

  public ClusterClock clock() {
    return clock;
  }

  /** Makes a change of this node's own. */
  public CompletableFuture<Metadata> commit(Command.Builder change) {
    return commit(Mandate.OWN, change).thenApply(Commits.Made::metadata);
  }

  /** Makes a change that a client has asked for. */
  public CompletableFuture<Commits.Made> commit(Mandate mandate, Command.Builder change) {
    return onControl(() -> commits.under(mandate).makeAndConfirm(metadata -> change));
  }

  /** Runs a request about plans on the loop that owns them. */
  public <T> CompletableFuture<T> plans(Function<Plans, CompletableFuture<T>> request) {
    return plans(Mandate.OWN, request);
  }

  /** The same for a client's request. */
  public <T> CompletableFuture<T> plans(
      Mandate mandate, Function<Plans, CompletableFuture<T>> request) {
    return onControl(() -> request.apply(unlessRetired(plans.apply(mandate))));
  }

  /** Runs a request about a backup or a restore on the loop that owns them. */
  public <T> CompletableFuture<T> backups(Function<Backups, CompletableFuture<T>> request) {
    return onControl(
        () -> {
          if (!serving) {
            throw new Refusal(Reason.NODE_UNAVAILABLE, "this node is not serving");
          }
          return request.apply(backups);
        });
  }

  public CompletableFuture<ClusterStatus> status(GetStatusRequest request) {
    return onControl(() -> unlessRetired(status).ofCluster(request))
        .thenApply(
            report ->
                report.toBuilder().setTimeMicros(clock.clientTime(clock.trustedNow())).build());
  }

  public CompletableFuture<Heat> heat(GetHeatRequest request) {
    return onControl(() -> unlessRetired(survey).heat(request));
  }

  public CompletableFuture<UpgradeResponse> upgrade(Mandate mandate, UpgradeRequest request) {
    return status(GetStatusRequest.getDefaultInstance())
        .thenCompose(
            report -> {
              int level = Upgrade.commonLevel(report);
              UpgradeResponse response =
                  UpgradeResponse.newBuilder()
                      .setOldLevel(report.getFeatureLevel())
                      .setNewLevel(level)
                      .build();
              RaiseLevel.Builder raise =
                  RaiseLevel.newBuilder().setLevel(level).setCheckedEpoch(report.getEpoch());
              return request.getDryRun() || level == report.getFeatureLevel()
                  ? completedFuture(response)
                  : commit(mandate, Command.newBuilder().setRaiseLevel(raise))
                      .thenApply(made -> response);
            });
  }

  /** The memory that clients' unfinished requests are taken to hold. */
  public long bytesInFlight() {
    return requestBudget.used();
  }

  public CompletableFuture<NodeLoad> load() {
    return onControl(() -> completedFuture(status.ofThisNode("")));
  }

  /** This node's part in the running plan, and in handovers. */
  public CompletableFuture<MoveReport> moves() {
    return onControl(() -> completedFuture(mover.report().build()));
  }

  public CompletableFuture<RepairResponse> repair(RepairRequest request) {
    return onControl(() -> healing.repair(request));
  }

  public CompletableFuture<CheckResponse> check(CheckRequest request) {
    return onControl(() -> healing.check(request));
  }

  /** Answers a request that is neither a read nor a write. {@code reply} runs on any thread. */
  void control(int from, Request request, Consumer<Reply> reply) {
    Background.watch(
        log,
        "Answering " + request.getKindCase(),
        onControl(() -> answer(from, request))
            .whenComplete(
                (answer, error) ->
                    reply.accept(
                        error == null
                            ? answer.setId(request.getId()).build()
                            : Replies.of(request.getId(), Verdict.FAILED))));
  }

  private CompletableFuture<Reply.Builder> answer(int from, Request request) {
    Reply.Builder done = Replies.done(request);
    if (generations.isRetired()) {
      return completedFuture(done.setVerdict(Verdict.NOT_SERVING));
    }
    return switch (request.getKindCase()) {
      case HEARTBEAT ->
          completedFuture(done.setHeartbeat(heartbeats.answer(from, request.getHeartbeat())));
      case FETCH_METADATA ->
          completedFuture(done.setMetadata(updates.answer(request.getFetchMetadata())));
      case INSTALL_METADATA ->
          updates
              .take(request.getInstallMetadata())
              .thenApply(taken -> taken ? done : done.setVerdict(Verdict.BEHIND));
      case REPORT_LOAD ->
          completedFuture(done.setLoad(status.ofThisNode(request.getReportLoad().getKeyspace())));
      case REPORT_MOVES ->
          completedFuture(done.setMoves(mover.report().setVoting(metadataLog.isVoting())));
      case REPORT_HEAT -> recentTraffic.report(request.getReportHeat()).thenApply(done::setHeat);
      case REPORT_SIZES ->
          CompletableFuture.supplyAsync(
              () ->
                  done.setSizes(
                      StoredSizes.report(
                          request.getReportSizes(),
                          membership.metadata(),
                          store,
                          membership.self())),
              store.threads().background());
      default -> healing.answer(from, request);
    };
  }

  /** A node that is about to stop has stale metadata and no peers, so another should be asked. */
  private <T> T unlessRetired(T part) {
    if (generations.isRetired()) {
      throw new Refusal(Reason.NODE_UNAVAILABLE, "this node has left its cluster");
    }
    return part;
  }

  private void retire(Retirement why) {
    serving = false;
    NodeRecord record = generations.record();
    Background.watch(
        log,
        "Saving the node's record",
        CompletableFuture.runAsync(() -> files.save(record), files.thread())
            .whenComplete((saved, error) -> retired.complete(why)));
  }

  private <T> CompletableFuture<T> onControl(Supplier<CompletableFuture<T>> work) {
    return completedFuture(work).thenComposeAsync(Supplier::get, control);
  }
}
