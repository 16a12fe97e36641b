package io.ringstore.server;

import static io.ringstore.server.Requests.get;

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.ringstore.client.wire.Sockets;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.v1.AdminServiceGrpc;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.GetResponse;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.NodeStatus;
import io.ringstore.v1.SchemaServiceGrpc;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A node in this JVM that keeps its port across restarts, with plain gRPC stubs to it. */
final class TestNode {
  final String name;
  final Path directory;
  final TestDisk disk = new TestDisk();
  private final List<String> settings;
  private String address = "127.0.0.1:" + TestPorts.next();
  private Node node;
  private ManagedChannel channel;

  TestNode(String name, Path directory, List<String> settings) {
    this.name = name;
    this.directory = directory;
    this.settings = settings;
  }

  /** Returns once the port is open. */
  void start() {
    List<String> all =
        new ArrayList<>(
            List.of(
                "name=" + name,
                "data_dir=" + directory,
                "listen=" + address,
                "vnodes=8",
                "memory=576MiB"));
    if (settings.stream().noneMatch(setting -> setting.startsWith("request_timeout="))) {
      all.add("request_timeout=30s");
    }
    all.addAll(settings);
    node = Node.start(NodeConfig.load(null, Map.of(), all), real -> disk);
    address = node.address();
    channel =
        Grpc.newChannelBuilder(address, InsecureChannelCredentials.create())
            .proxyDetector(target -> null)
            .maxInboundMessageSize(Sockets.MAX_MESSAGE_BYTES)
            .build();
  }

  void stop() {
    if (isRunning()) {
      channel.shutdownNow();
      node.close();
      node = null;
    }
  }

  /** From its next start on, it listens where no peer looks for it. */
  void move() {
    address = "127.0.0.1:" + TestPorts.next();
  }

  /** Stops as on SIGTERM, with its channel left open. */
  void drain() {
    node.drainAndClose();
  }

  ClusterNode member() {
    return node.member().orElseThrow();
  }

  /** Whether it has restarted in place since it was {@code earlier}. */
  boolean runsOtherThan(ClusterNode earlier) {
    return node.member().filter(member -> !member.equals(earlier)).isPresent();
  }

  boolean isRunning() {
    return node != null;
  }

  String address() {
    return address;
  }

  /** Waits for the node to stop by itself, and gives its reason. */
  String awaitRefusal() {
    String reason = node.stopped().orTimeout(1, TimeUnit.MINUTES).join().orElseThrow();
    stop();
    return reason;
  }

  ManagedChannel channel() {
    return channel;
  }

  DataServiceGrpc.DataServiceBlockingStub data() {
    return DataServiceGrpc.newBlockingStub(channel);
  }

  SchemaServiceGrpc.SchemaServiceBlockingStub schema() {
    return SchemaServiceGrpc.newBlockingStub(channel);
  }

  AdminServiceGrpc.AdminServiceBlockingStub admin() {
    return AdminServiceGrpc.newBlockingStub(channel);
  }

  ServingStatus health() {
    return HealthGrpc.newBlockingStub(channel)
        .check(HealthCheckRequest.getDefaultInstance())
        .getStatus();
  }

  List<NodeStatus> status() {
    return admin().getStatus(GetStatusRequest.getDefaultInstance()).getNodesList();
  }

  /** Column {@code v} of a simple table's row, or null if there is no such row. */
  String read(String table, int k, Consistency level) {
    GetResponse response = data().get(get(table, k, level));
    return response.hasRow()
        ? response.getRow().getValues(response.getColumnsList().indexOf("v")).getTextValue()
        : null;
  }

  /** Waits until the reads and writes that were sent over its channel so far have their results. */
  void awaitResults(String table) {
    data().withDeadlineAfter(1, TimeUnit.MINUTES).get(get(table, -1, Consistency.ONE));
    TestCluster.await("the requests to end", () -> member().bytesInFlight() == 0);
  }
}
