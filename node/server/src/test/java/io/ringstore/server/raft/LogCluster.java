package io.ringstore.server.raft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import com.google.protobuf.ByteString;
import io.grpc.Channel;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.EventLoopGroup;
import io.ringstore.client.wire.Sockets;
import io.ringstore.peer.v1.RaftProbeRequest;
import io.ringstore.peer.v1.RaftProbeResponse;
import io.ringstore.peer.v1.RaftServiceGrpc;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Members on loopback sockets. All share one event loop, so a handler that blocked would stall the
 * test. A member gets a new port each time that it starts.
 */
final class LogCluster implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(60);
  static final List<Integer> MEMBERS = List.of(1, 2, 3, 4, 5, 6, 7);

  private record Member(RaftLog log, Server server, Journal journal) {}

  private final Path dir;
  private final Group group;
  private final EventLoopGroup loop = Sockets.eventLoops("raft-test", 1);
  private final Map<Integer, Member> running = new ConcurrentHashMap<>();
  private final Map<Integer, ManagedChannel> channels = new ConcurrentHashMap<>();
  private List<Integer> wanted;
  private volatile boolean droppingAnswers;

  LogCluster(Path dir, Integer... voters) throws IOException {
    this.dir = dir;
    group =
        new Group(
            UUID.nameUUIDFromBytes(dir.toString().getBytes(UTF_8)),
            0,
            List.of(voters),
            this::channel);
    wanted = group.founders();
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
            .addService(ServerInterceptors.intercept(log.service(), answerDropper(member)))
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
      log(member).follow(wanted, MEMBERS);
      log(member).start(group.clusterId(), member, group.founders(), journal(member));
    }
  }

  /** Stops members side by side, since Ratis takes up to a second over each. */
  void stop(int... members) {
    List<CompletableFuture<Void>> closing = new ArrayList<>();
    for (int member : members) {
      Member stopped = running.remove(member);
      // Its port is about to be free for anyone, so nobody may dial it again.
      channels.remove(member).shutdownNow();
      stopped.server().shutdownNow();
      closing.add(
          CompletableFuture.runAsync(stopped.log()::close, task -> new Thread(task).start()));
    }
    closing.forEach(CompletableFuture::join);
  }

  /** Whether answers get lost that come from a voter whose own log leaves it out. */
  void dropAnswersOfLeavers(boolean drop) {
    droppingAnswers = drop;
  }

  /** Whether a running voter's latest configuration leaves it out. Asks without the network. */
  boolean isLeaving(int member) {
    Group own = new Group(group.clusterId(), member, group.founders(), this::channel);
    return new VoterCalls(own, new Roster(), (RaftEndpoint) log(member).service(), Runnable::run)
        .probeAll(Set.of(member)).values().stream()
            .anyMatch(view -> !view.getVotersList().contains(member));
  }

  Path dir(int member) {
    return dir.resolve("member" + member);
  }

  /** The log segments or snapshots of a member whose names start with a prefix, sorted. */
  List<Path> files(int member, String prefix) {
    List<Path> found = new ArrayList<>();
    for (File storage : dir(member).toFile().listFiles()) {
      for (String part : List.of("current", "sm")) {
        for (File file : new File(storage, part).listFiles()) {
          if (file.getName().startsWith(prefix)) {
            found.add(file.toPath());
          }
        }
      }
    }
    return found.stream().sorted().toList();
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
      await(() -> running.keySet().stream().anyMatch(this::leads));
      for (int member : running.keySet()) {
        if (leads(member)) {
          return member;
        }
      }
    }
  }

  /** Gives running members a view, and those that start later too. */
  void follow(List<Integer> voters) {
    wanted = voters;
    running.values().forEach(member -> member.log().follow(voters, MEMBERS));
  }

  /** Commits a list of wanted voters, and lets every member know. */
  void want(int through, Integer... voters) {
    commit(through, "voters " + Joiner.on(' ').join(voters) + " #" + UUID.randomUUID());
    follow(List.of(voters));
  }

  /** Waits until these are the committed configuration, and every other member has stopped. */
  void awaitVoters(Integer... voters) throws InterruptedException {
    Set<Integer> expected = Set.of(voters);
    await(() -> expected.stream().map(this::probe).anyMatch(view -> isSettled(view, expected)));
    for (int member : running.keySet()) {
      await(() -> log(member).isVoting() == expected.contains(member));
    }
  }

  private static boolean isSettled(RaftProbeResponse view, Set<Integer> voters) {
    return Set.copyOf(view.getVotersList()).equals(voters)
        && Set.copyOf(view.getNeeds().getMembersList()).equals(voters);
  }

  /** The founders other than {@code voter}. */
  int[] others(int voter) {
    return group.founders().stream().mapToInt(i -> i).filter(other -> other != voter).toArray();
  }

  boolean leads(int member) {
    return probe(member).getLeading();
  }

  /** A member's answer, or an empty one if it runs no voter. */
  RaftProbeResponse probe(int member) {
    RaftProbeRequest probe =
        RaftProbeRequest.newBuilder().setRecipient(group.recipient(member)).build();
    try {
      return running.containsKey(member)
          ? RaftServiceGrpc.newBlockingStub(channel(member)).probe(probe)
          : RaftProbeResponse.getDefaultInstance();
    } catch (StatusRuntimeException e) {
      return RaftProbeResponse.getDefaultInstance();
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

  private ServerInterceptor answerDropper(int member) {
    return new ServerInterceptor() {
      @Override
      public <Q, A> ServerCall.Listener<Q> interceptCall(
          ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        return next.startCall(
            new SimpleForwardingServerCall<>(call) {
              private boolean dropped;

              @Override
              public void sendMessage(A answer) {
                dropped = droppingAnswers && (!running.containsKey(member) || isLeaving(member));
                if (!dropped) {
                  super.sendMessage(answer);
                }
              }

              @Override
              public void close(Status status, Metadata trailers) {
                super.close(dropped ? Status.UNAVAILABLE : status, trailers);
              }
            },
            headers);
      }
    };
  }

  private @Nullable Channel channel(int member) {
    return channels.get(member);
  }
}
