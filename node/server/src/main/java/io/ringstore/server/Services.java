package io.ringstore.server;

import com.google.common.net.HostAndPort;
import io.grpc.BindableService;
import io.grpc.Codec;
import io.grpc.DecompressorRegistry;
import io.grpc.Server;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.ringstore.client.wire.Sockets;
import io.ringstore.server.access.Gate;
import io.ringstore.server.api.AccessEndpoint;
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
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The node's one gRPC port. Handlers run directly on the event loops. */
final class Services {
  /** Clients queue further calls themselves. */
  private static final int CALLS_PER_CONNECTION = 4_096;

  /** Held, or its filter is forgotten. */
  private static final Logger STREAM_ERRORS = Logger.getLogger("io.grpc.netty.NettyServerHandler");

  static {
    // gRPC would log a stack trace for each call that ends before its client has read all of it.
    STREAM_ERRORS.setFilter(
        line ->
            !(line.getThrown() instanceof Http2Exception cause
                && cause.error() == Http2Error.STREAM_CLOSED));
  }

  private Services() {}

  /**
   * The public services, reflection, health, and those for {@code peers}. Not started yet. Only an
   * insecure node has no gate.
   */
  @SuppressWarnings("deprecation") // Many tools still speak only the older version of reflection.
  static Server build(
      HostAndPort listen,
      Intake intake,
      @Nullable Gate gate,
      Threads threads,
      Presence presence,
      ClusterInit init,
      BindableService health,
      BindableService... peers) {
    NettyServerBuilder server =
        NettyServerBuilder.forAddress(new InetSocketAddress(listen.getHost(), listen.getPort()))
            .bossEventLoopGroup(threads.control().netty())
            .workerEventLoopGroup(threads.data())
            .directExecutor()
            .flowControlWindow(Sockets.FLOW_WINDOW_BYTES)
            .maxInboundMessageSize(Sockets.MAX_MESSAGE_BYTES)
            // A message that inflates as it is parsed would pass every count of its bytes.
            .decompressorRegistry(
                DecompressorRegistry.emptyInstance().with(Codec.Identity.NONE, true))
            .permitKeepAliveTime(1, TimeUnit.SECONDS)
            .permitKeepAliveWithoutCalls(true)
            .keepAliveTime(1, TimeUnit.MINUTES)
            .maxConcurrentCallsPerConnection(CALLS_PER_CONNECTION)
            .addStreamTracerFactory(intake);
    if (gate == null) {
      server.channelType(Sockets.serverChannelType());
    } else {
      gate.secure(server);
    }
    for (BindableService service :
        List.of(
            new DataEndpoint(presence),
            new SchemaEndpoint(presence),
            new TopologyEndpoint(presence),
            new AdminEndpoint(presence, init),
            new AccessEndpoint(presence),
            new BackupEndpoint(presence),
            health,
            ProtoReflectionServiceV1.newInstance(),
            ProtoReflectionService.newInstance())) {
      server.addService(intake.guard(behind(gate, service)));
    }
    for (BindableService service : peers) {
      server.addService(behind(gate, service));
    }
    return server.build();
  }

  private static ServerServiceDefinition behind(@Nullable Gate gate, BindableService service) {
    return gate == null ? service.bindService() : ServerInterceptors.intercept(service, gate);
  }
}
