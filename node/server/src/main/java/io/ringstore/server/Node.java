package io.ringstore.server;

import com.google.common.net.HostAndPort;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.server.access.Gate;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.disk.DataDirectory;
import io.ringstore.server.disk.RowsDirectory;
import io.ringstore.server.disk.StartException;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.tls.NodeTls;
import io.ringstore.storage.engine.StorageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A running node. Several can share a JVM. Thread-safe. */
public final class Node implements AutoCloseable {
  private final NodeConfig config;
  private final DataDirectory directory;
  private final RowsDirectory rows;
  private final FileStore disk;
  private final @Nullable NodeTls tls;
  private final CompletableFuture<Optional<String>> stopped = new CompletableFuture<>();

  private volatile NodeRun run;
  private int runs;
  private boolean closed;

  private Node(NodeConfig config, DataDirectory directory, FileStore disk, @Nullable NodeTls tls)
      throws IOException {
    this.tls = tls;
    this.disk = disk;
    this.config = config;
    this.directory = directory;
    this.rows = new RowsDirectory(directory, config.memory());
    this.run = newRun();
  }

  /**
   * Returns once the node's port is open. Throws {@link StartException} if it cannot start, or
   * {@link ConfigException} if it may not.
   */
  public static Node start(NodeConfig config) {
    return start(config, UnaryOperator.identity());
  }

  /** {@code disk} stands between the node and the free space of its data directory. */
  static Node start(NodeConfig config, UnaryOperator<FileStore> disk) {
    try {
      Node node = open(config, disk);
      try {
        node.startRun(config.listen());
        if (node.tls != null) {
          node.tls.watch();
        }
      } catch (IOException | RuntimeException e) {
        node.close();
        throw e;
      }
      return node;
    } catch (IOException | StorageException e) {
      throw new StartException("cannot use the data directory " + config.dataDir() + ": " + e, e);
    }
  }

  private static Node open(NodeConfig config, UnaryOperator<FileStore> disk) throws IOException {
    config.requireGuarded();
    NodeTls tls = config.tls().map(NodeTls::new).orElse(null);
    DataDirectory directory = DataDirectory.open(config.dataDir());
    try {
      return new Node(config, directory, disk.apply(Files.getFileStore(directory.root())), tls);
    } catch (IOException | RuntimeException e) {
      directory.close();
      throw e;
    }
  }

  /** Where clients and peers reach it, as "host:port". */
  public String address() {
    return run.address();
  }

  /** Empty until the node is in a cluster. A salvage replaces it, so do not keep it. */
  public Optional<ClusterNode> member() {
    return Optional.ofNullable(run.presence().find());
  }

  public Presence presence() {
    return run.presence();
  }

  /** For the HTTP port of a secure node. It follows the certificate as that is reloaded. */
  public Optional<SSLContext> httpTls() {
    return Optional.ofNullable(tls).map(NodeTls::http);
  }

  /** When the certificate that a secure node shows now runs out. */
  public Optional<Instant> certificateExpiry() {
    return Optional.ofNullable(tls).map(NodeTls::expiry);
  }

  /**
   * Whether a token may see metrics and status. In an insecure cluster, anyone may. The audit log
   * shows {@code from} and {@code action} with a refusal.
   */
  public boolean mayObserve(@Nullable String token, SocketAddress from, String action) {
    Gate gate = run.gate();
    return gate == null || gate.mayObserve(token, from, action);
  }

  /** Completes when the node has stopped: with the reason if it stopped by itself. */
  public CompletableFuture<Optional<String>> stopped() {
    return stopped;
  }

  /** Stops without failing a request: those in flight are finished, and new ones sent elsewhere. */
  public synchronized void drainAndClose() {
    if (!closed) {
      run.drain();
    }
    close();
  }

  @Override
  public void close() {
    stop(Optional.empty());
  }

  private synchronized void stop(Optional<String> reason) {
    if (closed) {
      return;
    }
    closed = true;
    try (directory;
        tls) {
      run.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      stopped.complete(reason);
    }
  }

  /** A store that is damaged from the start is only found so while it loads its digests. */
  private synchronized void startRun(HostAndPort listen) throws IOException {
    try {
      run.start(listen);
    } catch (StorageException e) {
      if (!e.isCorruption()) {
        throw e;
      }
      rows.markDamaged(e);
      restart(listen);
    }
  }

  private NodeRun newRun() throws IOException {
    return new NodeRun(config, directory, rows, disk, tls, new Lifeguard(++runs));
  }

  private void restart(HostAndPort listen) throws IOException {
    run.close();
    run = newRun();
    run.start(listen);
  }

  /** Does nothing if the run that asks has been replaced already. */
  private synchronized void restartInPlace(int asking, @Nullable StorageException damage) {
    if (closed || asking != runs) {
      return;
    }
    try {
      if (damage != null) {
        rows.markDamaged(damage);
      }
      restart(HostAndPort.fromParts(config.listen().getHost(), run.port()));
    } catch (IOException | RuntimeException e) {
      stop(
          Optional.of(
              (damage != null
                      ? "the store is damaged, and could not be salvaged: "
                      : "cannot restart: ")
                  + e.getMessage()));
    }
  }

  /** Acts on a thread of its own, because a run cannot wait for its own threads to stop. */
  private final class Lifeguard implements NodeRun.Listener {
    private final int ofRun;

    Lifeguard(int ofRun) {
      this.ofRun = ofRun;
    }

    @Override
    public void onLeft() {
      new Thread(Node.this::drainAndClose, "stop").start();
    }

    @Override
    public void onSpent() {
      new Thread(() -> restartInPlace(ofRun, null), "restart").start();
    }

    @Override
    public void onDamaged(StorageException cause) {
      new Thread(() -> restartInPlace(ofRun, cause), "salvage").start();
    }

    @Override
    public void onFatal(String message) {
      new Thread(() -> stop(Optional.of(message)), "stop").start();
    }
  }
}
