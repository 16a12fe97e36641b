package io.ringstore.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.ringstore.model.failure.Failures;
import io.ringstore.v1.Call;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.Column;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.GetResponse;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import io.ringstore.v1.RowPage;
import io.ringstore.v1.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.function.Executable;

/** Scripted nodes that share metadata and a clock. Everything is stopped after each test. */
final class ScriptedCluster implements AfterEachCallback {
  static final String TABLE = "shop.items";

  /** In 2001, so that a stamp from the local wall clock would stand out. */
  static final long START_MICROS = 1_000_000_000_000_000L;

  final List<ScriptedNode> nodes = new ArrayList<>();

  /** What all nodes received, in order of arrival. */
  final List<Call> calls = new CopyOnWriteArrayList<>();

  volatile Cluster metadata = Cluster.getDefaultInstance();
  volatile long clockStepMicros;

  private final long startNanos = System.nanoTime();
  private final List<RingstoreClient> clients = new ArrayList<>();

  /** Starts a node in each data centre named. Every node has a replica of the table. */
  void start(String... dcs) throws IOException {
    Cluster.Builder cluster = Cluster.newBuilder().setId("scripted").setEpoch(1);
    Keyspace.Builder keyspace = Keyspace.newBuilder().setName("shop");
    for (String dc : dcs) {
      ScriptedNode node = new ScriptedNode(this);
      cluster.addMembers(
          Member.newBuilder()
              .setNumber(nodes.size() + 1)
              .setName("node" + (nodes.size() + 1))
              .setAddress(node.address())
              .setDc(dc)
              .setRack("rack")
              .addTokens(Long.MIN_VALUE + 1 + nodes.size() * Long.divideUnsigned(-1, dcs.length)));
      keyspace.putReplication(dc, keyspace.getReplicationOrDefault(dc, 0) + 1);
      nodes.add(node);
    }
    Column key = Column.newBuilder().setName("id").setType("text").setId(1).build();
    metadata =
        cluster
            .addKeyspaces(keyspace)
            .addTables(Table.newBuilder().setName(TABLE).setId(1).addPartitionKey(key))
            .build();
  }

  /** Starts members that have no tokens. */
  List<ScriptedNode> startCoordinators(int count, String dc) throws IOException {
    Cluster.Builder cluster = metadata.toBuilder().setEpoch(metadata.getEpoch() + 1);
    for (int i = 0; i < count; i++) {
      ScriptedNode node = new ScriptedNode(this);
      nodes.add(node);
      cluster
          .addMembersBuilder()
          .setNumber(nodes.size())
          .setName("node" + nodes.size())
          .setAddress(node.address())
          .setDc(dc)
          .setCoordinatorOnly(true);
    }
    metadata = cluster.build();
    return List.copyOf(nodes.subList(nodes.size() - count, nodes.size()));
  }

  ScriptedNode node(int index) {
    return nodes.get(index);
  }

  long timeMicros() {
    return START_MICROS + clockStepMicros + (System.nanoTime() - startNanos) / 1_000;
  }

  void script(Function<Call, Result.Builder> script) {
    nodes.forEach(node -> node.script = script);
  }

  /** A client whose contact point is the first node, unless {@code settings} says otherwise. */
  RingstoreClient client(UnaryOperator<ClientBuilder> settings) {
    RingstoreClient client =
        settings.apply(RingstoreClient.builder().contactPoints(node(0).address())).build();
    clients.add(client);
    return client;
  }

  /** A client that has reached every node and knows the schema, with its calls so far forgotten. */
  RingstoreClient connectedClient() {
    RingstoreClient client = client(settings -> settings);
    // A contact point takes calls before it has sent the schema, and writes then get an id.
    await(() -> client.routes().isOrdinary(put("a").getTable()));
    awaitUseOf(client, nodes);
    return client;
  }

  /** Reads until each of the nodes has been sent a read, and then forgets all calls. */
  void awaitUseOf(RingstoreClient client, List<ScriptedNode> wanted) {
    forgetCalls();
    await(
        () -> {
          // Calls that are in flight together spread over the nodes.
          List.of("a", "b", "c", "d", "e", "f", "g", "h").stream()
              .map(key -> client.getAsync(get(key)).handle((row, error) -> row))
              .toList()
              .forEach(read -> read.join());
          return wanted.stream().noneMatch(node -> node.calls.isEmpty());
        });
    forgetCalls();
  }

  void forgetCalls() {
    calls.clear();
    nodes.forEach(node -> node.calls.clear());
  }

  List<MutateRequest> writes() {
    return calls.stream().filter(Call::hasMutate).map(Call::getMutate).toList();
  }

  @Override
  public void afterEach(ExtensionContext context) throws InterruptedException {
    clients.forEach(RingstoreClient::close);
    for (ScriptedNode node : nodes) {
      node.stop();
    }
  }

  static GetRequest get(String key) {
    return get(key, Consistency.QUORUM);
  }

  static GetRequest get(String key, Consistency level) {
    return GetRequest.newBuilder()
        .setTable(TABLE)
        .addPartitionKey(Values.of(key))
        .setConsistency(level)
        .build();
  }

  static MutateRequest put(String key) {
    return MutateRequest.newBuilder().setTable(TABLE).addPartitionKey(Values.of(key)).build();
  }

  static Result.Builder succeed(Call call) {
    return switch (call.getRequestCase()) {
      case MUTATE ->
          Result.newBuilder()
              .setMutate(
                  MutateResponse.newBuilder().setStampMicros(call.getMutate().getStampMicros()));
      case GET -> Result.newBuilder().setGet(GetResponse.getDefaultInstance());
      default -> Result.newBuilder().setPage(RowPage.getDefaultInstance());
    };
  }

  static Result.Builder refuse(Reason reason) {
    return Result.newBuilder().setFailure(Failures.notApplied(reason, "scripted " + reason));
  }

  static RingstoreException failureOf(Executable call) {
    return assertThrows(RingstoreException.class, call);
  }

  static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
      LockSupport.parkNanos(5_000_000);
    }
  }
}
