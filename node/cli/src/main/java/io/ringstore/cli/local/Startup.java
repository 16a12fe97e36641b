package io.ringstore.cli.local;

import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.netty.channel.EventLoopGroup;
import io.ringstore.cli.process.NodeProcess;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.client.Credentials;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.client.wire.Sockets;
import io.ringstore.v1.AdminServiceGrpc;
import io.ringstore.v1.AdminServiceGrpc.AdminServiceBlockingStub;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.InitClusterRequest;
import io.ringstore.v1.NodeStatus;
import io.ringstore.v1.Reason;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Waits for starting nodes, and gives up as soon as one of them dies. It asks each node itself,
 * where a client would fail over to another.
 */
final class Startup implements AutoCloseable {
  private static final int TIMEOUT_SECONDS = 120;
  private static final int POLL_MILLIS = 20;

  private final Deadline deadline = Deadline.after(TIMEOUT_SECONDS, TimeUnit.SECONDS);
  private final EventLoopGroup loop = Sockets.eventLoops("ringstore-local", 1);
  private final Map<String, ManagedChannel> channels = new HashMap<>();
  private final ClusterDirectory directory;
  private final Credentials credentials;
  private final Map<LocalNode, NodeProcess> started;

  /** The names of the members before the start. */
  private final List<String> members;

  private interface Condition {
    boolean holds() throws IOException;
  }

  Startup(ClusterDirectory directory, Map<LocalNode, NodeProcess> started) throws IOException {
    this.directory = directory;
    this.credentials = directory.credentials();
    this.started = started;
    this.members = directory.members(directory.nodes()).stream().map(LocalNode::name).toList();
  }

  void awaitListening(List<LocalNode> nodes) throws IOException, InterruptedException {
    for (LocalNode node : nodes) {
      await(
          node,
          "listen on " + node.address(),
          () -> hasLeft(node) || health(node) != ServingStatus.UNKNOWN);
    }
  }

  /** Founds the cluster from these nodes. For a cluster that exists, it changes nothing. */
  void found(List<LocalNode> nodes) throws IOException, InterruptedException {
    LocalNode first = nodes.get(0);
    InitClusterRequest request =
        InitClusterRequest.newBuilder()
            .addAllAddresses(nodes.stream().skip(1).map(LocalNode::address).toList())
            .build();
    await(first, "found the cluster", () -> admin(first).initCluster(request).hasCluster());
  }

  /** Returns once each of the nodes serves, and sees all of them up. */
  void awaitServing(List<LocalNode> nodes) throws IOException, InterruptedException {
    for (LocalNode node : nodes) {
      await(node, "reach the other nodes", () -> hasLeft(node) || seesAll(node, nodes));
      await(node, "begin to serve", () -> hasLeft(node) || health(node) == ServingStatus.SERVING);
    }
  }

  private boolean seesAll(LocalNode viewer, List<LocalNode> nodes) throws IOException {
    List<String> up = seenUpBy(viewer);
    for (LocalNode node : nodes) {
      if (!up.contains(node.name()) && !hasLeft(node)) {
        return false;
      }
    }
    return true;
  }

  /** A member may be on its way out, and stop by itself while the others are waited for. */
  private boolean hasLeft(LocalNode node) throws IOException {
    return members.contains(node.name())
        && node.process().isEmpty()
        && directory.members(List.of(node)).isEmpty();
  }

  private List<String> seenUpBy(LocalNode node) {
    return admin(node).getStatus(GetStatusRequest.getDefaultInstance()).getNodesList().stream()
        .filter(NodeStatus::getUp)
        .map(status -> status.getMember().getName())
        .toList();
  }

  private void await(LocalNode node, String goal, Condition reached)
      throws IOException, InterruptedException {
    String obstacle = "";
    boolean worthWaiting = true;
    while (worthWaiting && !deadline.isExpired()) {
      try {
        if (reached.holds()) {
          return;
        }
      } catch (StatusRuntimeException e) {
        obstacle = ": " + FailureStatus.fromThrowable(e).getMessage();
        // An empty node soon hears from its peers what they take it for.
        worthWaiting =
            e.getStatus().getCode() == Status.Code.UNAVAILABLE
                || FailureStatus.fromThrowable(e).getReason() == Reason.NOT_INITIALIZED;
      }
      Thread.sleep(POLL_MILLIS);
      for (Map.Entry<LocalNode, NodeProcess> each : started.entrySet()) {
        if (!each.getValue().isAlive() && !hasLeft(each.getKey())) {
          each.getValue().requireAlive("while starting");
        }
      }
      channel(node).resetConnectBackoff();
    }
    String when = deadline.isExpired() ? " within " + TIMEOUT_SECONDS + " s" : "";
    throw new CommandException(
        "%s did not %s%s%s (its log is %s)"
            .formatted(node.name(), goal, when, obstacle, node.log()));
  }

  private ServingStatus health(LocalNode node) {
    return HealthGrpc.newBlockingStub(channel(node))
        .withDeadline(deadline)
        .check(HealthCheckRequest.getDefaultInstance())
        .getStatus();
  }

  private AdminServiceBlockingStub admin(LocalNode node) {
    return AdminServiceGrpc.newBlockingStub(channel(node)).withDeadline(deadline);
  }

  private ManagedChannel channel(LocalNode node) {
    return channels.computeIfAbsent(
        node.address(), address -> credentials.applyTo(Sockets.connection(address, loop)).build());
  }

  @Override
  public void close() {
    channels.values().forEach(ManagedChannel::shutdownNow);
    var unused = loop.shutdownGracefully();
  }
}
