package io.ringstore.server.peer;

import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.netty.NettyChannelBuilder;
import io.ringstore.client.wire.Sockets;
import io.ringstore.server.runtime.NettyLoop;
import io.ringstore.server.tls.NodeTls;
import io.ringstore.v1.Member;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every outgoing connection of a node, so that all can be closed with it. Thread-safe. */
public final class Connections implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Connections.class);
  private static final int REMEMBERED_REFUSALS = 1_000;

  /** The shortest pause between pings that gRPC allows. */
  private static final long PING_SECONDS = 10;

  private final Set<ManagedChannel> open = ConcurrentHashMap.newKeySet();
  private final Map<String, ManagedChannel> shared = new ConcurrentHashMap<>();
  private final Set<String> refusals = ConcurrentHashMap.newKeySet();
  private final Map<String, String> heardAddresses = new ConcurrentHashMap<>();
  private final @Nullable NodeTls tls;
  private final Supplier<String> ownAddress;
  private volatile boolean closed;

  /** Without {@code tls}, connections are plaintext. */
  public Connections(@Nullable NodeTls tls, Supplier<String> ownAddress) {
    this.tls = tls;
    this.ownAddress = ownAddress;
  }

  String ownAddress() {
    return ownAddress.get();
  }

  /**
   * Where a member last said that it listens. It may need to be reached before that can be
   * committed.
   */
  public String addressOf(Member member) {
    return heardAddresses.getOrDefault(member.getId(), member.getAddress());
  }

  void learn(String memberId, String address) {
    heardAddresses.put(memberId, address);
  }

  ManagedChannel open(String address, NettyLoop loop) {
    return open(Sockets.connection(address, loop.netty()));
  }

  private ManagedChannel open(NettyChannelBuilder builder) {
    if (tls != null) {
      builder
          .useTransportSecurity()
          .sslContext(tls.dialling())
          .channelFactory(() -> tls.follow(Sockets.newChannel()), InetSocketAddress.class);
    }
    ManagedChannel channel = builder.build();
    open.add(channel);
    if (closed) {
      close(channel);
    }
    return channel;
  }

  /** A lasting connection for unary calls. If it has failed, it tries again now. */
  public ManagedChannel shared(String address, NettyLoop loop) {
    ManagedChannel channel = shared.computeIfAbsent(address, unused -> openPinged(address, loop));
    if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
      channel.resetConnectBackoff();
    }
    return channel;
  }

  /** After a partition, TCP alone would resend so seldom that calls could fail for minutes more. */
  private ManagedChannel openPinged(String address, NettyLoop loop) {
    return open(
        Sockets.connection(address, loop.netty())
            .keepAliveTime(PING_SECONDS, TimeUnit.SECONDS)
            .keepAliveTimeout(PING_SECONDS, TimeUnit.SECONDS));
  }

  void close(ManagedChannel channel) {
    open.remove(channel);
    channel.shutdownNow();
  }

  /** Logs a refused link once, though it is tried several times a second. */
  void noteRefusal(String message) {
    if (refusals.size() < REMEMBERED_REFUSALS && refusals.add(message)) {
      log.warn("{}", message);
    }
  }

  @Override
  public void close() {
    closed = true;
    open.forEach(this::close);
  }
}
