package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.cluster.NodeSettings;
import io.ringstore.cluster.member.Background;
import io.ringstore.cluster.metadata.Founding;
import io.ringstore.cluster.metadata.MetadataLog;
import io.ringstore.cluster.metadata.Transition;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Replication;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.CommandResult;
import io.ringstore.peer.v1.Identity;
import io.ringstore.storage.Count;
import io.ringstore.storage.Ledger;
import io.ringstore.v1.Call;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.CreateKeyspaceRequest;
import io.ringstore.v1.DropKeyspaceRequest;
import io.ringstore.v1.DropTableRequest;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.NodeLoad;
import io.ringstore.v1.Partitioner;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * A whole cluster in one thread, from one seed, which starts with {@code sim.rows (p, c, a, b)}.
 */
final class SimCluster {
  static final String TABLE = "sim.rows";

  /** Hints, repair and purging all at work, and quickly. */
  static final NodeSettings HEALING =
      new NodeSettings(Duration.ofSeconds(1), Duration.ofSeconds(1), Duration.ofMillis(500), 1_000);

  /** Replicas stay as they are until a read or a command makes them agree. */
  static final NodeSettings NO_HEALING =
      new NodeSettings(Duration.ofSeconds(1), Duration.ofDays(9), Duration.ofDays(9), 0);

  final Timeline timeline;
  final Network network;
  final NodeSettings settings;
  final List<SimNode> nodes = new ArrayList<>();
  final int vnodes;
  final MetadataLog log = new SingleLog();

  /** Has every member claim that the metadata group still needs its vote. */
  boolean votesLinger;

  private Metadata committed;

  SimCluster(Timeline timeline, int size, int replicas, int vnodes, NodeSettings settings) {
    this(timeline, Collections.nCopies(size, "dc1/rack1"), replicas, vnodes, settings);
  }

  /**
   * One node for each place, written as "dc/rack" or "dc/rack/coordinator", and up to {@code
   * replicas} in each data centre.
   */
  SimCluster(
      Timeline timeline, List<String> places, int replicas, int vnodes, NodeSettings settings) {
    this.vnodes = vnodes;
    this.timeline = timeline;
    this.settings = settings;
    network = new Network(this);
    List<Identity> founders = new ArrayList<>();
    Map<String, Integer> factors = new TreeMap<>();
    for (int i = 1; i <= places.size(); i++) {
      List<String> place = Splitter.on('/').splitToList(places.get(i - 1));
      boolean coordinator = place.size() > 2;
      if (!coordinator) {
        factors.merge(place.get(0), 1, (count, one) -> Math.min(count + one, replicas));
      }
      Member.Builder member =
          Member.newBuilder()
              .setId("id" + i)
              .setName("node" + i)
              .setAddress("node" + i)
              .setDc(place.get(0))
              .setRack(place.get(1))
              .setCoordinatorOnly(coordinator);
      founders.add(Identity.newBuilder().setMember(member).setVnodes(vnodes).build());
    }
    CreateKeyspaceRequest.Builder keyspace =
        CreateKeyspaceRequest.newBuilder()
            .setKeyspace(Keyspace.newBuilder().setName("sim").putAllReplication(factors));
    // Before the nodes start, so that they share its placement.
    committed =
        Transition.apply(
            Metadata.of(Founding.of(founders)),
            Command.newBuilder().setCreateKeyspace(keyspace).build());
    founders.forEach(founder -> nodes.add(new SimNode(this, nodes.size() + 1, committed.state())));
    startAll();
    change(Calls.createTable());
  }

  /** Three nodes that each hold everything. */
  static SimCluster ofThree(NodeSettings settings) {
    return new SimCluster(new Timeline(1), 3, 3, 4, settings);
  }

  /** Creates the keyspace and its one table again, with Redis Cluster's slots. */
  void placeBySlots() {
    Keyspace.Builder keyspace =
        committed.keyspace("sim").toBuilder().setPartitioner(Partitioner.REDIS_SLOTS);
    change(Command.newBuilder().setDropTable(DropTableRequest.newBuilder().setName(TABLE)));
    change(Command.newBuilder().setDropKeyspace(DropKeyspaceRequest.newBuilder().setName("sim")));
    change(
        Command.newBuilder()
            .setCreateKeyspace(CreateKeyspaceRequest.newBuilder().setKeyspace(keyspace)));
    change(Calls.createTable());
  }

  SimNode node(int number) {
    return nodes.get(number - 1);
  }

  Metadata metadata() {
    return committed;
  }

  TableSchema table() {
    return committed.table(TABLE);
  }

  /** The nodes that are in the cluster and still have their disk. */
  List<SimNode> members() {
    return nodes.stream()
        .filter(node -> !node.destroyed && !committed.shutsOut(node.number))
        .toList();
  }

  /** Whether no plan runs or waits, all is handed over. */
  boolean isAtRest() {
    ClusterState state = committed.state();
    return !state.hasPlan() && state.getArrivalsCount() + state.getHandoversCount() == 0;
  }

  void awaitRest() {
    await("the plans to end", 60, this::isAtRest);
    timeline.runFor(Timeline.SECONDS);
  }

  /** Makes the log go on from a node's recovered metadata, as a new group would. */
  void refound(int node) {
    committed = committed.advance(node(node).metadata);
  }

  /** Starts the members that are down, and waits until all serve and see each other. */
  void startAll() {
    members().forEach(SimNode::start);
    await(
        "all nodes to serve",
        30,
        () ->
            members().stream()
                .allMatch(
                    node ->
                        node.isServing()
                            && members().stream()
                                .allMatch(
                                    other ->
                                        node.process.node.membership().isAlive(other.number))));
  }

  /** Crashes a node, and gives the others a moment to notice. */
  void stop(int number) {
    node(number).crash();
    timeline.runFor(300 * Timeline.MILLIS);
  }

  /** Crashes and starts a node so fast that no other sees its links break. */
  void restartUnnoticed(int number, Consumer<SimNode> whileDown) {
    SimNode node = node(number);
    node.crashSilently();
    whileDown.accept(node);
    node.start();
    assertThat(timeline.runUntil(node::isServing, Timeline.SECONDS)).isTrue();
  }

  void change(Command.Builder change) {
    await(
        nodes.stream()
            .filter(SimNode::isServing)
            .findFirst()
            .orElseThrow()
            .process
            .node
            .commit(change));
  }

  /** Sends a call to a coordinator. {@code done} never runs if that crashes. */
  void send(int coordinator, Call call, Consumer<Result> done) {
    SimProcess process = node(coordinator).process;
    process.loop.execute(() -> process.lane.coordinate(call, done));
  }

  @CanIgnoreReturnValue
  Result call(int coordinator, Call call) {
    CompletableFuture<Result> result = new CompletableFuture<>();
    send(coordinator, call, result::complete);
    return await(result);
  }

  /** Writes, expects success, and lets the slowest replica finish. */
  void write(int coordinator, MutateRequest.Builder request) {
    Result result = call(coordinator, Calls.of(request));
    assertThat(result.hasMutate()).as("%s", result).isTrue();
    timeline.runFor(20 * Timeline.MILLIS);
  }

  /** Every page of a query, as "c=a" for each row. */
  List<String> query(int coordinator, QueryRequest.Builder request) {
    List<String> rows = new ArrayList<>();
    do {
      Result result = call(coordinator, Call.newBuilder().setQuery(request).build());
      assertThat(result.hasPage()).as("%s", result).isTrue();
      result
          .getPage()
          .getRowsList()
          .forEach(
              row ->
                  rows.add(row.getValues(1).getIntValue() + "=" + row.getValues(2).getIntValue()));
      request.setPageToken(result.getPage().getNextPageToken());
    } while (!request.getPageToken().isEmpty());
    return rows;
  }

  /** What one replica holds of a partition, read through itself. */
  List<String> heldBy(int replica, int partition) {
    return query(replica, Calls.query(partition).setConsistency(Consistency.ONE));
  }

  /** Whether the table's replicas are identical, and hold nothing that waits to be purged. */
  boolean isSettled(TableSchema table) {
    for (SimNode node : members()) {
      Ledger ledger = node.process.store.ledger(table.id());
      if (!node.isServing()
          || ledger.unaudited().length > 0
          || !ledger.standing().lost().isEmpty()
          || Stream.of(Count.TOMBSTONES, Count.EXPIRING, Count.NOTES)
              .anyMatch(count -> ledger.count(count) > 0)) {
        return false;
      }
    }
    return replicasAreIdentical(table);
  }

  NodeLoad load(int number) {
    return await(node(number).process.node.load());
  }

  long tombstones(int number) {
    return node(number).process.store.ledger(table().id()).count(Count.TOMBSTONES);
  }

  void awaitPurged() {
    await(
        "all tombstones to be purged",
        60,
        () -> members().stream().allMatch(node -> tombstones(node.number) == 0));
  }

  boolean replicasAreIdentical() {
    return replicasAreIdentical(table());
  }

  /** Whether the replicas of each range hold the same bytes, and other nodes none. */
  boolean replicasAreIdentical(TableSchema table) {
    Replication replication = committed.replication(table);
    for (int range = 0; range < committed.ranges().size(); range++) {
      KeySpan keys = committed.ranges().get(range).keys(table.id());
      List<String> first = node(replication.replicas(range)[0]).stored(keys);
      for (SimNode node : members()) {
        if (!node.stored(keys).equals(replication.holds(node.number, range) ? first : List.of())) {
          return false;
        }
      }
    }
    return true;
  }

  @CanIgnoreReturnValue
  <T> T await(CompletableFuture<T> future) {
    assertThat(timeline.runUntil(future::isDone, 60 * Timeline.SECONDS))
        .as("an answer within a minute")
        .isTrue();
    return future.join();
  }

  void await(String what, int seconds, BooleanSupplier condition) {
    for (int tenths = 0; !condition.getAsBoolean(); tenths++) {
      if (tenths >= 10 * seconds) {
        throw new AssertionError("waited " + seconds + " simulated seconds for " + what);
      }
      timeline.runFor(100 * Timeline.MILLIS);
    }
  }

  /** Stands in for Ratis, which has threads and a clock of its own. */
  private final class SingleLog implements MetadataLog {
    @Override
    public CompletableFuture<CommandResult> submit(Command command) {
      CompletableFuture<CommandResult> result = new CompletableFuture<>();
      timeline.after(
          timeline.between(Timeline.MILLIS, 10 * Timeline.MILLIS),
          () -> result.complete(apply(command)));
      return result;
    }

    @Override
    public boolean isVoting() {
      return votesLinger;
    }

    private CommandResult apply(Command command) {
      Transition.Step step = Transition.run(committed, command);
      committed = step.after();
      ClusterState state = committed.state();
      // A node that asked to join keeps asking until it has its answer.
      while (nodes.size() < state.getLastMemberNumber()) {
        SimNode newcomer = new SimNode(SimCluster.this, nodes.size() + 1, state);
        nodes.add(newcomer);
        newcomer.destroyed = committed.shutsOut(newcomer.number);
        timeline.after(timeline.between(Timeline.MILLIS, 50 * Timeline.MILLIS), newcomer::start);
      }
      install(state);
      return step.result();
    }

    /** Some voter applies each commit, if not now then once one runs again. */
    private void install(ClusterState state) {
      List<SimNode> members = members();
      SimNode voter = members.get(timeline.random.nextInt(members.size()));
      if (voter.metadata.getCluster().getEpoch() >= state.getCluster().getEpoch()) {
        return;
      }
      if (voter.process != null && !network.isCutOff(voter.number)) {
        Background.watch(
            LoggerFactory.getLogger(SimCluster.class),
            "Installing",
            voter.process.node.membership().install(state));
      }
      timeline.after(500 * Timeline.MILLIS, () -> install(state));
    }
  }
}
