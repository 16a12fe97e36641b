package io.ringstore.server.raft;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.EventLoopGroup;
import io.ringstore.client.wire.Sockets;
import io.ringstore.peer.v1.RaftProbeRequest;
import io.ringstore.peer.v1.RaftServiceGrpc;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Members on loopback sockets. All share one event loop, so a handler that blocked would stall the
 * test. A member gets a new port each time that it starts.
 */
final class LogCluster implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  private record Member(RaftLog log, Server server, Journal journal) {}

  private final Path dir;
  private final Group group;
  private final EventLoopGroup loop = Sockets.eventLoops("raft-test", 1);
  private final Map<Integer, Member> running = new ConcurrentHashMap<>();
  private final Map<Integer, ManagedChannel> channels = new ConcurrentHashMap<>();

  LogCluster(Path dir, Integer... voters) throws IOException {
    this.dir = dir;
    group = new Group(UUID.randomUUID(), 0, List.of(voters), this::channel);
    for (int voter : voters) {
      listen(voter);
    }
  }

  /** Makes a member reachable, with a log that is not started. */
  void listen(int member) throws IOException {
    RaftLog log = new RaftLog(dir(member), this::channel);
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .channelType(Sockets.serverChannelType())
            .bossEventLoopGroup(loop)
            .workerEventLoopGroup(loop)
            .directExecutor()
            .addService(log.service())
            .build()
            .start();
    running.put(member, new Member(log, server, new Journal()));
    ManagedChannel previous =
        channels.put(member, Sockets.connection("127.0.0.1:" + server.getPort(), loop).build());
    if (previous != null) {
      previous.shutdownNow();
    }
  }

  void start(int... members) throws IOException {
    for (int member : members) {
      if (!running.containsKey(member)) {
        listen(member);
      }
      log(member).start(group.clusterId(), member, group.voters(), journal(member));
    }
  }

  /** Stops members side by side, since Ratis takes up to a second over each. */
  void stop(int... members) {
    List<CompletableFuture<Void>> closing = new ArrayList<>();
    for (int member : members) {
      Member stopped = running.remove(member);
      // Its port is about to be free for anyone, so nobody may dial it again.
      channels.get(member).shutdownNow();
      stopped.server().shutdownNow();
      closing.add(
          CompletableFuture.runAsync(stopped.log()::close, task -> new Thread(task).start()));
    }
    closing.forEach(CompletableFuture::join);
  }

  Path dir(int member) {
    return dir.resolve("member" + member);
  }

  Group group() {
    return group;
  }

  RaftLog log(int member) {
    return running.get(member).log();
  }

  Journal journal(int member) {
    return running.get(member).journal();
  }

  CompletableFuture<ByteString> submit(int member, String line, Duration timeout) {
    return log(member).submit(ByteString.copyFromUtf8(line), timeout);
  }

  /** Commits a line, and returns its position. */
  int commit(int member, String line) {
    return Integer.parseInt(submit(member, line, PATIENCE).join().toStringUtf8());
  }

  int awaitLeader() throws InterruptedException {
    while (true) {
      await(() -> group.voters().stream().anyMatch(this::leads));
      for (int voter : group.voters()) {
        if (leads(voter)) {
          return voter;
        }
      }
    }
  }

  /** The voters other than {@code voter}. */
  int[] others(int voter) {
    return group.voters().stream().mapToInt(i -> i).filter(other -> other != voter).toArray();
  }

  boolean leads(int member) {
    RaftProbeRequest probe =
        RaftProbeRequest.newBuilder().setRecipient(group.recipient(member)).build();
    try {
      return RaftServiceGrpc.newBlockingStub(channel(member)).probe(probe).getLeading();
    } catch (StatusRuntimeException e) {
      return false;
    }
  }

  void awaitJournals(List<String> expected, int... members) throws InterruptedException {
    for (int member : members) {
      await(() -> journal(member).lines().size() >= expected.size());
      assertThat(journal(member).lines()).as("member %s", member).isEqualTo(expected);
    }
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start)).as("waiting").isLessThan(PATIENCE);
      Thread.sleep(10);
    }
  }

  @Override
  public void close() {
    stop(running.keySet().stream().mapToInt(member -> member).toArray());
    loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
  }

  private Channel channel(int member) {
    return channels.get(member);
  }
}
