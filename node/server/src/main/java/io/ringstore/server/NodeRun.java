package io.ringstore.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import io.grpc.Server;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.ringstore.client.wire.Sockets;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.cluster.NodeSettings;
import io.ringstore.cluster.Surroundings;
import io.ringstore.cluster.member.Background;
import io.ringstore.cluster.member.Membership;
import io.ringstore.cluster.member.NodeFiles;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Identity;
import io.ringstore.peer.v1.NodeRecord;
import io.ringstore.routing.time.Clock;
import io.ringstore.server.api.AdminEndpoint;
import io.ringstore.server.api.DataEndpoint;
import io.ringstore.server.api.SchemaEndpoint;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.disk.DataDirectory;
import io.ringstore.server.disk.DirectoryFiles;
import io.ringstore.server.disk.RowsDirectory;
import io.ringstore.server.disk.StartException;
import io.ringstore.server.peer.ClusterInit;
import io.ringstore.server.peer.Connections;
import io.ringstore.server.peer.Founder;
import io.ringstore.server.peer.PeerEndpoint;
import io.ringstore.server.peer.PeerLinks;
import io.ringstore.server.raft.RaftLog;
import io.ringstore.server.runtime.NettyLoop;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.RaftMetadataLog;
import io.ringstore.server.runtime.SystemClock;
import io.ringstore.server.runtime.Threads;
import io.ringstore.storage.Store;
import io.ringstore.storage.engine.RocksEngine;
import io.ringstore.storage.engine.StorageException;
import io.ringstore.v1.Member;
import io.ringstore.v1.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of a node, from opening its store to closing it: the threads, the port and the wiring.
 */
final class NodeRun implements Founder, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(NodeRun.class);
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long FOUNDING_NANOS = TimeUnit.SECONDS.toNanos(20);

  /** Hears, on any thread, of what a run cannot deal with itself. */
  interface Listener {
    void onDamaged(StorageException cause);

    void onFatal(String message);
  }

  private final NodeConfig config;
  private final DataDirectory directory;
  private final RowsDirectory rows;
  private final Listener listener;
  private final NodeRecord record;
  private final Clock clock = new SystemClock();
  private final Threads threads;
  private final Presence presence;
  private final Connections connections = new Connections();
  private final HealthStatusManager health = new HealthStatusManager();
  private final RaftLog raft;
  private volatile @Nullable ClusterState founding;
  private volatile @Nullable RocksEngine engine;
  private volatile @Nullable Server server;

  NodeRun(NodeConfig config, DataDirectory directory, RowsDirectory rows, Listener listener)
      throws IOException {
    this.config = config;
    this.directory = directory;
    this.rows = rows;
    this.listener = listener;
    record = directory.node();
    threads = new Threads(config.threads());
    presence = new Presence(threads.dataLoops());
    raft =
        new RaftLog(
            directory.raft(),
            member ->
                connections.shared(
                    presence.require().membership().metadata().member(member).getAddress(),
                    threads.control()));
  }

  /** Returns once the port is open. The caller closes the run even if this throws. */
  void start(HostAndPort listen) throws IOException {
    if (record.getOutdated()) {
      throw new StartException(outdatedMessage());
    }
    health.setStatus(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, ServingStatus.NOT_SERVING);
    ClusterState stored = directory.founding();
    if (stored == null) {
      engine = rows.create();
      serve(listen);
      log.info("{} listens on {}, and waits for: ringstore cluster init", config.name(), address());
      return;
    }
    Metadata metadata = Metadata.of(directory.metadata());
    Member self = OwnEntry.require(metadata, record.getId(), config, listen);
    engine = rows.open(metadata, self.getNumber(), clock.wallMicros());
    // A member from its first connection on, so that no caller takes it for an empty node.
    Runnable begin = assemble(stored, metadata, self.getNumber());
    serve(listen);
    begin.run();
  }

  /** The address that others dial. */
  String address() {
    return OwnEntry.address(config, config.listen().getHost(), port());
  }

  int port() {
    return requireNonNull(server).getPort();
  }

  Presence presence() {
    return presence;
  }

  @SuppressWarnings("deprecation") // Many tools still speak only the older version of reflection.
  private void serve(HostAndPort listen) {
    Server built =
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
            .addService(new DataEndpoint(presence))
            .addService(new SchemaEndpoint(presence))
            .addService(
                new AdminEndpoint(
                    presence,
                    new ClusterInit(this, config.seeds(), connections, threads.control())))
            .addService(new PeerEndpoint(presence, connections, this))
            .addService(raft.service())
            .addService(health.getHealthService())
            .addService(ProtoReflectionServiceV1.newInstance())
            .addService(ProtoReflectionService.newInstance())
            .build();
    server = built;
    try {
      built.start();
    } catch (IOException e) {
      throw new StartException(
          "cannot listen on " + listen + ": " + Throwables.getRootCause(e).getMessage(), e);
    }
  }

  /** Wires the member, and returns what sets it going. */
  private Runnable assemble(ClusterState first, Metadata metadata, int self) {
    NodeFiles files = new DirectoryFiles(directory, threads.files());
    Membership membership = new Membership(self, metadata, files);
    Store store =
        new Store(
            requireNonNull(engine), membership::metadata, threads.store(), this::onStoreFailure);
    RaftMetadataLog metadataLog = new RaftMetadataLog(raft);
    NettyLoop control = threads.control();
    Surroundings world =
        new Surroundings(
            clock,
            new Random(),
            control,
            inbox -> new PeerLinks(control, membership, inbox, connections),
            metadataLog,
            files);
    NodeSettings settings =
        new NodeSettings(
            config.requestTimeout(),
            config.purgeDelay(),
            config.repairInterval(),
            config.maxHints());
    ClusterNode node = new ClusterNode(membership, record, store, settings, world);
    presence.becomeMember(
        node,
        loop -> node.newLane(loop, inbox -> new PeerLinks(loop, membership, inbox, connections)));
    founding = first;
    return () -> {
      Background.watch(
          log, "Retiring", node.outdated().thenRun(() -> listener.onFatal(outdatedMessage())));
      // Reads and writes do not need the metadata log, so they do not wait for it.
      Background.watch(
          log,
          "Starting",
          node.start()
              .thenRun(this::onServing)
              .thenRunAsync(
                  () -> metadataLog.start(first, membership), threads.store().background()));
    };
  }

  private void onServing() {
    health.setStatus(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, ServingStatus.SERVING);
    log.info("{} serves on {}", config.name(), address());
  }

  private void onStoreFailure(RuntimeException cause) {
    health.setStatus(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, ServingStatus.NOT_SERVING);
    if (cause instanceof StorageException storage && storage.isCorruption()) {
      listener.onDamaged(storage);
    } else {
      log.error(
          "The store has failed, and takes no more writes until the node is restarted", cause);
    }
  }

  private String outdatedMessage() {
    return "the data directory of "
        + config.name()
        + " is an older copy than its peers have seen, and could bring deleted rows back; "
        + "empty it and replace the node with: bootstrap-node --replace "
        + config.name();
  }

  @Override
  public Identity identity() {
    Member.Builder self =
        Member.newBuilder()
            .setId(record.getId())
            .setName(config.name())
            .setAddress(address())
            .setDc(config.dc())
            .setRack(config.rack());
    Identity.Builder identity = Identity.newBuilder().setMember(self).setVnodes(config.vnodes());
    ClusterState first = founding;
    return (first == null ? identity : identity.setFounding(first)).build();
  }

  @Override
  public CompletableFuture<Identity> found(ClusterState first) {
    long deadline = clock.nanoTime() + FOUNDING_NANOS;
    return CompletableFuture.runAsync(() -> join(first), threads.files())
        .thenCompose(joined -> awaitFounders(deadline));
  }

  private void join(ClusterState first) {
    ClusterState known = founding;
    if (known != null) {
      if (!known.getCluster().getId().equals(first.getCluster().getId())) {
        throw new Refusal(
            Reason.CONFLICT,
            "%s already belongs to cluster %s",
            config.name(),
            known.getCluster().getId());
      }
      return;
    }
    Metadata metadata = Metadata.of(first);
    Member self =
        OwnEntry.find(metadata, record.getId())
            .orElseThrow(
                () -> new Refusal(Reason.CONFLICT, "%s is not among the founders", config.name()));
    try {
      directory.saveFounding(first);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    assemble(first, metadata, self.getNumber()).run();
  }

  /** Gives up quietly: the node is a member all the same, and the status shows who is missing. */
  private CompletableFuture<Identity> awaitFounders(long deadlineNanos) {
    ClusterNode node = presence.require();
    boolean ready =
        node.isServing()
            && Arrays.stream(node.membership().peers()).allMatch(node.membership()::isAlive);
    return ready || clock.nanoTime() - deadlineNanos > 0
        ? completedFuture(identity())
        : threads.control().pause(POLL_NANOS).thenCompose(paused -> awaitFounders(deadlineNanos));
  }

  @Override
  public void close() {
    health.enterTerminalState();
    if (server != null) {
      server.shutdownNow();
    }
    raft.close();
    connections.close();
    RocksEngine open = engine;
    if (open != null) {
      open.cancelReclaims();
    }
    // Closing RocksDB under a thread that still uses it would crash the process.
    if (threads.stop() && open != null) {
      open.close();
    }
  }
}
