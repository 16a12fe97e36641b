package io.ringstore.server;

import com.google.common.net.HostAndPort;
import io.grpc.BindableService;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.ringstore.client.wire.Sockets;
import io.ringstore.server.api.AdminEndpoint;
import io.ringstore.server.api.BackupEndpoint;
import io.ringstore.server.api.DataEndpoint;
import io.ringstore.server.api.Intake;
import io.ringstore.server.api.SchemaEndpoint;
import io.ringstore.server.api.TopologyEndpoint;
import io.ringstore.server.peer.ClusterInit;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.Threads;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The node's one gRPC port. Handlers run directly on the event loops. */
final class Services {
  /** Clients queue further calls themselves. */
  private static final int CALLS_PER_CONNECTION = 4_096;

  private Services() {}

  /** The public services, reflection, and {@code others}. Not started yet. */
  @SuppressWarnings("deprecation") // Many tools still speak only the older version of reflection.
  static Server build(
      HostAndPort listen,
      Intake intake,
      Threads threads,
      Presence presence,
      ClusterInit init,
      BindableService... others) {
    NettyServerBuilder server =
        NettyServerBuilder.forAddress(new InetSocketAddress(listen.getHost(), listen.getPort()))
            .bossEventLoopGroup(threads.control().netty())
            .workerEventLoopGroup(threads.data())
            .channelType(Sockets.serverChannelType())
            .directExecutor()
            .flowControlWindow(Sockets.FLOW_WINDOW_BYTES)
            .maxInboundMessageSize(Sockets.MAX_MESSAGE_BYTES)
            .permitKeepAliveTime(1, TimeUnit.SECONDS)
            .permitKeepAliveWithoutCalls(true)
            .keepAliveTime(1, TimeUnit.MINUTES)
            .maxConcurrentCallsPerConnection(CALLS_PER_CONNECTION)
            .addStreamTracerFactory(intake);
    for (BindableService service :
        List.of(
            new DataEndpoint(presence),
            new SchemaEndpoint(presence),
            new TopologyEndpoint(presence),
            new AdminEndpoint(presence, init),
            new BackupEndpoint(presence),
            ProtoReflectionServiceV1.newInstance(),
            ProtoReflectionService.newInstance())) {
      server.addService(intake.guard(service.bindService()));
    }
    for (BindableService other : others) {
      server.addService(other);
    }
    return server.build();
  }
}
