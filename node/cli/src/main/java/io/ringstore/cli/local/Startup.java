package io.ringstore.cli.local;

import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.netty.channel.EventLoopGroup;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.client.wire.Sockets;
import io.ringstore.v1.AdminServiceGrpc;
import io.ringstore.v1.AdminServiceGrpc.AdminServiceBlockingStub;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.InitClusterRequest;
import io.ringstore.v1.NodeStatus;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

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
  private final List<NodeProcess> started;

  Startup(List<NodeProcess> started) {
    this.started = started;
  }

  void awaitListening(List<LocalNode> nodes) throws IOException, InterruptedException {
    for (LocalNode node : nodes) {
      await(node, "listen on " + node.address(), () -> health(node) != ServingStatus.UNKNOWN);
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
    List<String> names = nodes.stream().map(LocalNode::name).toList();
    for (LocalNode node : nodes) {
      await(node, "reach the other nodes", () -> seenUpBy(node).containsAll(names));
      await(node, "begin to serve", () -> health(node) == ServingStatus.SERVING);
    }
  }

  private List<String> seenUpBy(LocalNode node) {
    return admin(node).getStatus(GetStatusRequest.getDefaultInstance()).getNodesList().stream()
        .filter(NodeStatus::getUp)
        .map(status -> status.getMember().getName())
        .toList();
  }

  private void await(LocalNode node, String goal, BooleanSupplier reached)
      throws IOException, InterruptedException {
    String obstacle = "";
    boolean worthWaiting = true;
    while (worthWaiting && !deadline.isExpired()) {
      try {
        if (reached.getAsBoolean()) {
          return;
        }
      } catch (StatusRuntimeException e) {
        obstacle = ": " + FailureStatus.fromThrowable(e).getMessage();
        worthWaiting = e.getStatus().getCode() == Status.Code.UNAVAILABLE;
      }
      Thread.sleep(POLL_MILLIS);
      for (NodeProcess process : started) {
        process.requireAlive();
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
        node.address(), address -> Sockets.connection(address, loop).build());
  }

  @Override
  public void close() {
    channels.values().forEach(ManagedChannel::shutdownNow);
    var unused = loop.shutdownGracefully();
  }
}
