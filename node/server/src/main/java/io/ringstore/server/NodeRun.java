package io.ringstore.server;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.Channel;
import io.grpc.Server;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.protobuf.services.HealthStatusManager;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.cluster.NodeSettings;
import io.ringstore.cluster.Surroundings;
import io.ringstore.cluster.member.Background;
import io.ringstore.cluster.member.Membership;
import io.ringstore.cluster.member.NodeFiles;
import io.ringstore.cluster.member.Retirement;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Identity;
import io.ringstore.peer.v1.NodeRecord;
import io.ringstore.routing.time.Clock;
import io.ringstore.server.access.Gate;
import io.ringstore.server.api.Intake;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.disk.DataDirectory;
import io.ringstore.server.disk.DirectoryFiles;
import io.ringstore.server.disk.DiskGuard;
import io.ringstore.server.disk.RowsDirectory;
import io.ringstore.server.disk.StartException;
import io.ringstore.server.peer.Applicant;
import io.ringstore.server.peer.ClusterInit;
import io.ringstore.server.peer.Connections;
import io.ringstore.server.peer.Enrolment;
import io.ringstore.server.peer.PeerCalls;
import io.ringstore.server.peer.PeerEndpoint;
import io.ringstore.server.peer.PeerLinks;
import io.ringstore.server.raft.RaftLog;
import io.ringstore.server.runtime.NettyLoop;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.RaftMetadataLog;
import io.ringstore.server.runtime.SystemClock;
import io.ringstore.server.runtime.Threads;
import io.ringstore.server.tls.NodeTls;
import io.ringstore.storage.Store;
import io.ringstore.storage.engine.RocksEngine;
import io.ringstore.storage.engine.StorageException;
import io.ringstore.v1.Member;
import java.io.IOException;
import java.nio.file.FileStore;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of a node, from opening its store to closing it: the threads, the port and the wiring.
 */
final class NodeRun implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(NodeRun.class);

  /** Lets the replies that are on their way out leave before a run ends. */
  private static final long PARTING_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  /** Hears, on any thread, of what a run cannot deal with itself. */
  interface Listener {
    void onDamaged(StorageException cause);

    void onFatal(String message);

    /** The node has left its cluster, as it was asked to. */
    void onLeft();

    /**
     * Only a new run can go on: a new metadata group was founded, or a full disk has room again.
     */
    void onSpent();
  }

  private final NodeConfig config;
  private final DataDirectory directory;
  private final RowsDirectory rows;
  private final Listener listener;
  private final NodeRecord record;
  private final FileStore disk;
  private final Clock clock = new SystemClock();
  private final Threads threads;
  private final Presence presence;
  private final @Nullable Gate gate;
  private final Connections connections;
  private final HealthStatusManager health = new HealthStatusManager();
  private final PeerCalls calls;
  private final Intake intake;
  private final Enrolment enrolment;
  private final Applicant applicant;
  private final @Nullable ClusterState stored;
  private final RaftLog raft;

  /** Kept, because a server that has stopped no longer tells. */
  private volatile int port;

  private volatile boolean hasServed;
  private volatile boolean closing;
  private final AtomicBoolean healthEnded = new AtomicBoolean();
  private volatile @Nullable RocksEngine engine;
  private volatile @Nullable Server server;
  private volatile @Nullable DiskGuard guard;

  NodeRun(
      NodeConfig config,
      DataDirectory directory,
      RowsDirectory rows,
      FileStore disk,
      @Nullable NodeTls tls,
      Listener listener)
      throws IOException {
    this.config = config;
    this.directory = directory;
    this.rows = rows;
    this.disk = disk;
    this.listener = listener;
    record = directory.node();
    stored = directory.metadata();
    threads = new Threads(config.threads());
    presence = new Presence(threads.dataLoops(), config.slowRequest());
    gate = tls == null ? null : new Gate(tls, presence, stored == null && config.join().isEmpty());
    connections = new Connections(tls, this::address);
    calls = new PeerCalls(connections, threads.control());
    intake = new Intake(config.memory().heap(), config.requestTimeout(), presence::countRefusal);
    enrolment =
        new OwnEnrolment(
            config,
            directory,
            presence,
            threads,
            this::identity,
            (metadata, self) -> assemble(metadata, self).run());
    applicant = new Applicant(config, enrolment, calls, listener::onFatal);
    raft = new RaftLog(directory.raft(logGeneration()), this::voterChannel);
  }

  /** Returns once the port is open. The caller closes the run even if this throws. */
  void start(HostAndPort listen) throws IOException {
    if (record.getOutdated() || record.getRemoved()) {
      throw new StartException(
          OwnEntry.refusal(
              config, record.getOutdated() ? Retirement.OUTDATED : Retirement.REMOVED));
    }
    reportHealth();
    if (stored == null) {
      engine = rows.create();
      serve(listen);
      log.info(
          "{} listens on {}, and {}",
          config.name(),
          address(),
          config.join().isEmpty() ? "waits for: ringstore cluster init" : "asks to join");
      applicant.start();
      return;
    }
    Metadata metadata = Metadata.of(stored);
    Member self = OwnEntry.require(metadata, record.getId(), config);
    engine = rows.open(metadata, self.getNumber(), clock.wallMicros());
    // A member from its first connection on, so that no caller takes it for an empty node.
    Runnable begin = assemble(metadata, self.getNumber());
    serve(listen);
    begin.run();
  }

  /** The address that others dial. */
  String address() {
    return OwnEntry.address(config, config.listen().getHost(), port());
  }

  int port() {
    return port;
  }

  Presence presence() {
    return presence;
  }

  /** Null unless the node is secure. */
  @Nullable Gate gate() {
    return gate;
  }

  private int logGeneration() {
    return stored == null ? 0 : stored.getLogGeneration();
  }

  private @Nullable Channel voterChannel(int number) {
    Member member = presence.require().membership().metadata().findMember(number);
    return member == null || member.getFenced()
        ? null
        : connections.shared(connections.addressOf(member), threads.control());
  }

  private void serve(HostAndPort listen) {
    ClusterInit init = new ClusterInit(enrolment, config.seeds(), calls);
    Server built =
        Services.build(
            listen,
            intake,
            gate,
            threads,
            presence,
            init,
            health.getHealthService(),
            new PeerEndpoint(presence, connections, enrolment, applicant),
            raft.service());
    server = built;
    try {
      port = listen.getPort();
      port = built.start().getPort();
    } catch (IOException e) {
      throw new StartException(
          "cannot listen on " + listen + ": " + Throwables.getRootCause(e).getMessage(), e);
    }
  }

  /** Wires the member, and returns what sets it going. */
  private Runnable assemble(Metadata metadata, int self) {
    NodeFiles files = new DirectoryFiles(directory, threads.files());
    Membership membership = new Membership(self, metadata, files);
    Store store =
        new Store(
            rows.cached(requireNonNull(engine)),
            membership::metadata,
            threads.store(),
            this::onStoreFailure);
    guard = new DiskGuard(disk, config.minFreeDisk(), store, listener::onSpent);
    guard.start(threads.control(), threads.files());
    RaftMetadataLog metadataLog = new RaftMetadataLog(raft);
    NettyLoop control = threads.control();
    Surroundings world =
        new Surroundings(
            clock,
            new Random(),
            control,
            inbox -> new PeerLinks(control, membership, inbox, connections),
            metadataLog,
            files,
            config.memory().heap());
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
    return () -> {
      membership.onChange(() -> checkLogGeneration(membership.metadata()));
      Background.watch(log, "Retiring", node.retired().thenAccept(this::onRetired));
      CompletableFuture<?> serving = node.start().thenRun(this::onServing);
      // Reads and writes do not need the metadata log, so they do not wait for it.
      Background.watch(
          log,
          "Starting",
          serving.thenRunAsync(
              () -> {
                if (!closing && checkLogGeneration(membership.metadata())) {
                  OwnEntry.announce(node, address(), control);
                  metadataLog.start(membership);
                }
              },
              threads.store().background()));
    };
  }

  @CanIgnoreReturnValue
  private boolean checkLogGeneration(Metadata metadata) {
    boolean current = metadata.state().getLogGeneration() == logGeneration();
    if (!current) {
      threads.control().schedule(PARTING_NANOS, listener::onSpent);
    }
    return current;
  }

  private void onServing() {
    if (closing) {
      return; // Its peers only seemed to fail because their links were closed.
    }
    hasServed = true;
    reportHealth();
    log.info("{} serves on {}", config.name(), address());
  }

  private void onRetired(Retirement why) {
    if (why == Retirement.REMOVED && hasServed) {
      log.info("{} has left the cluster, and stops", config.name());
      threads.control().schedule(PARTING_NANOS, listener::onLeft);
    } else {
      listener.onFatal(OwnEntry.refusal(config, why));
    }
  }

  private void onStoreFailure(RuntimeException cause) {
    reportHealth();
    if (cause instanceof StorageException storage && storage.isCorruption()) {
      listener.onDamaged(storage);
    } else if (cause instanceof StorageException storage && storage.isOutOfSpace()) {
      log.error("The disk is full; the store takes no writes until there is room again");
      requireNonNull(guard).noteExhausted();
    } else {
      log.error(
          "The store has failed, and takes no more writes until the node is restarted", cause);
    }
  }

  private Identity.Builder identity() {
    Identity.Builder identity = OwnEntry.identity(config, record.getId(), address());
    return gate == null ? identity : identity.setAdminTokenHash(gate.adminTokenHash());
  }

  /** Turns clients away, and waits until their calls are answered. Peers are served to the end. */
  void drain() {
    endHealth();
    Server open = server;
    if (open != null) {
      open.shutdown();
      presence.drain(config.requestTimeout(), intake::isBusy);
    }
  }

  @Override
  public void close() {
    closing = true;
    endHealth();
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

  /** Synchronized, so that an older answer cannot overwrite a newer one. */
  private synchronized void reportHealth() {
    health.setStatus(
        HealthStatusManager.SERVICE_NAME_ALL_SERVICES,
        presence.isReady() ? ServingStatus.SERVING : ServingStatus.NOT_SERVING);
  }

  /** gRPC logs a stack trace if it is told twice. */
  private void endHealth() {
    if (!healthEnded.getAndSet(true)) {
      health.enterTerminalState();
    }
  }
}
