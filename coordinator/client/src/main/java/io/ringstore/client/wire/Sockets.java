package io.ringstore.client.wire;

import io.grpc.netty.NettyChannelBuilder;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;

/** Event loops and connections, on epoll where its native library loads and on NIO elsewhere. */
public final class Sockets {
  /** The port of a node whose address names none. */
  public static final int DEFAULT_PORT = 7400;

  /** Room for the largest mutation or row, and the frame around it. */
  public static final int MAX_MESSAGE_BYTES = 80 << 20;

  /** A fixed HTTP/2 window, which spares the pings that gRPC would send to tune one. */
  public static final int FLOW_WINDOW_BYTES = 4 << 20;

  private Sockets() {}

  /** Starts event loops on daemon threads. */
  public static EventLoopGroup eventLoops(String name, int threads) {
    return new MultiThreadIoEventLoopGroup(
        threads,
        new DefaultThreadFactory(name, true),
        Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
  }

  public static Class<? extends ServerChannel> serverChannelType() {
    return Epoll.isAvailable() ? EpollServerSocketChannel.class : NioServerSocketChannel.class;
  }

  public static ServerChannel newServerChannel() {
    return Epoll.isAvailable() ? new EpollServerSocketChannel() : new NioServerSocketChannel();
  }

  public static Channel newChannel() {
    return Epoll.isAvailable() ? new EpollSocketChannel() : new NioSocketChannel();
  }

  /** A plaintext connection to "host:port" whose callbacks run directly on {@code loop}. */
  public static NettyChannelBuilder connection(String address, EventLoopGroup loop) {
    return NettyChannelBuilder.forTarget("dns:///" + address)
        .eventLoopGroup(loop)
        .channelFactory(Sockets::newChannel, InetSocketAddress.class)
        .directExecutor()
        .disableRetry()
        .proxyDetector(target -> null)
        .flowControlWindow(FLOW_WINDOW_BYTES)
        .maxInboundMessageSize(MAX_MESSAGE_BYTES)
        .usePlaintext();
  }
}
