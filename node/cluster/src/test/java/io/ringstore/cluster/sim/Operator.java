package io.ringstore.cluster.sim;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.cluster.member.Background;
import io.ringstore.cluster.topology.Plans;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.NodeRole;
import io.ringstore.model.metadata.Shift;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.JoinRequest;
import io.ringstore.ring.RedisSlots;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeNames;
import io.ringstore.v1.Plan;
import io.ringstore.v1.PlanStatus;
import io.ringstore.v1.Rebalance;
import io.ringstore.v1.ReplicationChange;
import io.ringstore.v1.SlotMove;
import io.ringstore.v1.StartPlanRequest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/** Changes a simulated cluster's topology through the calls that operators and new nodes make. */
final class Operator {
  private final SimCluster cluster;
  private final Timeline timeline;
  private int hired;
  private boolean destroyedAny;
  private boolean changingReplication;
  private boolean over;
  private int contact;

  Operator(SimCluster cluster) {
    this.cluster = cluster;
    this.timeline = cluster.timeline;
  }

  static StartPlanRequest.Builder decommission(int... members) {
    return StartPlanRequest.newBuilder().setDecommission(names(members));
  }

  static StartPlanRequest.Builder remove(int... members) {
    return StartPlanRequest.newBuilder().setRemove(names(members));
  }

  static StartPlanRequest.Builder replicate(Map<String, Integer> factors) {
    Keyspace.Builder keyspace =
        Keyspace.newBuilder().setName("sim").putAllReplication(new TreeMap<>(factors));
    return StartPlanRequest.newBuilder()
        .setReplication(ReplicationChange.newBuilder().setKeyspace(keyspace));
  }

  static StartPlanRequest.Builder rebalance(Rebalance.Measure by) {
    return StartPlanRequest.newBuilder().setRebalance(Rebalance.newBuilder().setBy(by));
  }

  static StartPlanRequest.Builder moveSlots(int first, int last, String to) {
    return StartPlanRequest.newBuilder()
        .setMoveSlots(
            SlotMove.newBuilder()
                .setTo(to)
                .addSlots(SlotMove.Slots.newBuilder().setFirst(first).setLast(last)));
  }

  /** From now on asks this node, rather than any that serves. */
  @CanIgnoreReturnValue
  Operator askThrough(int node) {
    contact = node;
    return this;
  }

  /** Whether a disk was destroyed, and with it perhaps the only copy of a write at ONE. */
  boolean destroyedAny() {
    return destroyedAny;
  }

  /** A new node asks to join, and starts once it is a member. {@code replaced} may be 0. */
  @CanIgnoreReturnValue
  CompletableFuture<ClusterState> join(String dc, int replaced) {
    return join(dc, replaced, NodeRole.STORAGE);
  }

  @CanIgnoreReturnValue
  CompletableFuture<ClusterState> join(String dc, int replaced, NodeRole role) {
    String name = "node" + (cluster.metadata().state().getLastMemberNumber() + 1) + "." + ++hired;
    Member.Builder member =
        Member.newBuilder().setId(name).setName(name).setAddress(name).setDc(dc).setRack("rack1");
    JoinRequest request =
        JoinRequest.newBuilder()
            .setFeatureLevel(Metadata.FEATURE_LEVEL)
            .setMember(member.setCoordinatorOnly(role == NodeRole.COORDINATOR))
            .setVnodes(cluster.vnodes)
            .setReplace(replaced == 0 ? "" : cluster.metadata().nameOf(replaced))
            .build();
    return ask(plans -> plans.admit(request));
  }

  @CanIgnoreReturnValue
  CompletableFuture<Plan> start(StartPlanRequest.Builder request) {
    return ask(plans -> plans.start(named(request).build()));
  }

  @CanIgnoreReturnValue
  <T> CompletableFuture<T> ask(Function<Plans, CompletableFuture<T>> request) {
    List<SimNode> serving =
        cluster.members().stream()
            .filter(node -> node.isServing() && (contact == 0 || node.number == contact))
            .toList();
    if (serving.isEmpty()) {
      return new CompletableFuture<>();
    }
    CompletableFuture<T> answer =
        serving.get(timeline.random.nextInt(serving.size())).process.node.plans(request);
    Background.watch(
        LoggerFactory.getLogger(Operator.class),
        "A request",
        answer.exceptionallyCompose(
            error ->
                Throwables.getRootCause(error) instanceof Refusal
                    ? completedFuture(null)
                    : answer));
    return answer;
  }

  /** Schedules random changes over the coming time. Those that are refused simply do not happen. */
  void schedule(long nanos) {
    List<Runnable> kinds =
        List.of(
            () -> join("dc1", 0),
            () -> List.of(1, 2).forEach(each -> join("dc1", 0)),
            () -> start(decommission(anyMember().number)),
            this::destroy,
            this::changeReplication,
            () -> start(rebalance(Rebalance.Measure.forNumber((int) timeline.between(1, 3)))),
            this::moveSomeSlots);
    for (long count = timeline.between(1, 4); count > 0; count--) {
      long at = timeline.between(0, nanos);
      later(at, kinds.get(timeline.random.nextInt(kinds.size())));
      if (timeline.chance(0.5)) {
        long lag = timeline.between(0, 8 * Timeline.SECONDS);
        later(at, () -> anyMember().behindUntilNanos = timeline.nanos() + lag);
      }
      if (timeline.chance(0.2)) {
        later(at + timeline.between(0, Timeline.SECONDS), () -> ask(Plans::cancel));
      }
    }
    if (timeline.chance(0.4)) {
      long rate = timeline.between(500, 5_000);
      ask(plans -> plans.throttle(rate));
    }
  }

  /** Has coordinators join, leave, and be lost and then replaced or removed, among the plans. */
  void scheduleCoordinators(long nanos) {
    List<Runnable> kinds =
        List.of(
            () -> join("dc1", 0, NodeRole.COORDINATOR),
            () -> anyCoordinator().ifPresent(node -> start(decommission(node.number))),
            () -> anyCoordinator().ifPresent(this::lose));
    for (long count = timeline.between(0, 4); count > 0; count--) {
      later(timeline.between(0, nanos), kinds.get(timeline.random.nextInt(kinds.size())));
    }
  }

  /** Does what an operator would until no plan, no handover and no dead member is left. */
  void finish() {
    over = true;
    for (int round = 0; !cluster.isAtRest() || dead().isPresent(); round++) {
      if (round == 60) {
        PlanStatus status = cluster.await(ask(Plans::status));
        throw new AssertionError(
            "the plans did not end: "
                + status.toBuilder()
                    .setPlan(status.getPlan().toBuilder().clearMoves().clearOwnership())
                    .build()
                    .toString()
                    .replaceAll("\\s+", " "));
      }
      Metadata metadata = cluster.metadata();
      dead()
          .ifPresent(
              dead -> {
                Shift shift = metadata.shift(cluster.table());
                if (shift.gainedBy(dead.number).length > 0) {
                  ask(Plans::cancel);
                } else if (!metadata.state().hasPlan()) {
                  mend(dead);
                }
              });
      timeline.runFor(2 * Timeline.SECONDS);
    }
  }

  private void destroy() {
    SimNode victim = anyMember();
    if (isInDc1(victim.number) && replicas() >= 3 && !changingReplication) {
      lose(victim);
    }
  }

  private void lose(SimNode victim) {
    if (dead().isEmpty()) {
      victim.destroy();
      destroyedAny |= !isCoordinator(victim);
      later(timeline.between(100 * Timeline.MILLIS, 2 * Timeline.SECONDS), () -> mend(victim));
    }
  }

  private Optional<SimNode> anyCoordinator() {
    List<SimNode> all = cluster.members().stream().filter(this::isCoordinator).toList();
    return all.isEmpty()
        ? Optional.empty()
        : Optional.of(all.get(timeline.random.nextInt(all.size())));
  }

  private boolean isCoordinator(SimNode node) {
    return cluster.metadata().member(node.number).getCoordinatorOnly();
  }

  private void mend(SimNode dead) {
    Member member = cluster.metadata().findMember(dead.number);
    if (member != null
        && (member.getTokensCount() > 0 || member.getCoordinatorOnly())
        && timeline.chance(0.6)) {
      join(member.getDc(), dead.number, NodeRole.of(member));
    } else if (member != null) {
      start(remove(dead.number));
    }
  }

  private void moveSomeSlots() {
    int first = timeline.random.nextInt(RedisSlots.COUNT);
    int last = (int) timeline.between(first, RedisSlots.COUNT - 1);
    start(moveSlots(first, last, cluster.metadata().nameOf(anyMember().number)));
  }

  private void changeReplication() {
    if (!destroyedAny) {
      changingReplication = true;
      start(replicate(Map.of("dc1", (int) timeline.between(1, 5))));
    }
  }

  /** Those in dc1. Another data centre has too few to lose one. */
  private long replicas() {
    return Arrays.stream(cluster.metadata().replication(cluster.table()).replicas(0))
        .filter(this::isInDc1)
        .count();
  }

  private boolean isInDc1(int number) {
    Member member = cluster.metadata().findMember(number);
    return member != null && member.getDc().equals("dc1");
  }

  private Optional<SimNode> dead() {
    return cluster.nodes.stream()
        .filter(node -> node.destroyed && !cluster.metadata().shutsOut(node.number))
        .findFirst();
  }

  private SimNode anyMember() {
    List<SimNode> members = cluster.members();
    return members.get(timeline.random.nextInt(members.size()));
  }

  private void later(long nanos, Runnable action) {
    timeline.after(
        nanos,
        () -> {
          if (!over) {
            action.run();
          }
        });
  }

  private static NodeNames.Builder names(int... members) {
    return NodeNames.newBuilder()
        .addAllNames(Arrays.stream(members).mapToObj(Integer::toString).toList());
  }

  /** Tests name nodes by number. */
  private StartPlanRequest.Builder named(StartPlanRequest.Builder request) {
    if (request.hasDecommission() || request.hasRemove()) {
      NodeNames.Builder names =
          request.hasRemove() ? request.getRemoveBuilder() : request.getDecommissionBuilder();
      IntStream.range(0, names.getNamesCount())
          .forEach(
              i ->
                  names.setNames(
                      i, cluster.metadata().nameOf(Integer.parseInt(names.getNames(i)))));
    }
    return request;
  }
}
