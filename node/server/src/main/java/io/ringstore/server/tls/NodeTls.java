package io.ringstore.server.tls;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.util.AdvancedTlsX509KeyManager;
import io.netty.channel.Channel;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.ringstore.server.config.ConfigException;
import io.ringstore.server.config.TlsConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A secure node's files, as they are now. The certificate, key and authorities change together, and
 * only to a set that other nodes with the same files would accept. Thread-safe.
 */
public final class NodeTls implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(NodeTls.class);
  private static final long POLL_MILLIS = 500;
  private static final Duration EXPIRY_NOTICE = Duration.ofDays(14);

  private record Loaded(
      List<Pem> files, KeyedChain own, PeerTrust trust, SslContext serving, SslContext dialling) {}

  private final TlsConfig config;
  private final OpenConnections open = new OpenConnections();
  private final AdvancedTlsX509KeyManager httpKeys = new AdvancedTlsX509KeyManager();
  private final ScheduledExecutorService watcher =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("tls", true));
  private volatile Loaded loaded;
  private volatile ByteString adminTokenHash;

  /** The watcher owns it. */
  private List<String> lastProblems = List.of();

  /** Throws {@link ConfigException} if the files are unfit. */
  public NodeTls(TlsConfig config) {
    this.config = config;
    loaded = load(read());
    adminTokenHash = readHash();
  }

  /** Follows the files until closed. Contents decide, since times miss a swapped link. */
  public void watch() {
    var unused =
        watcher.scheduleWithFixedDelay(
            this::reload, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    unused = watcher.scheduleWithFixedDelay(this::warnOfExpiry, 0, 1, TimeUnit.DAYS);
  }

  /** For the gRPC port. It asks callers for a certificate, and lets them go without. */
  public SslContext serving() {
    return new CurrentContext(() -> loaded.serving());
  }

  /** For connections to other nodes. */
  public SslContext dialling() {
    return new CurrentContext(() -> loaded.dialling());
  }

  /** Has a new connection closed if ever the authority of its other end is removed. */
  @CanIgnoreReturnValue
  public Channel follow(Channel connection) {
    connection.pipeline().addFirst(open);
    return connection;
  }

  /** For the HTTP port. */
  public SSLContext http() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[] {httpKeys}, null, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has TLS", e);
    }
  }

  public Instant expiry() {
    return loaded.own().expiry();
  }

  /** Empty if there is no such file, or nothing in it. */
  public ByteString adminTokenHash() {
    return adminTokenHash;
  }

  /** Whether the other end has shown a node's certificate. */
  public boolean isPeer(SSLSession session) {
    try {
      return PeerTrust.hasName(
          (X509Certificate) session.getPeerCertificates()[0], config.peerName());
    } catch (SSLPeerUnverifiedException | CertificateException e) {
      return false;
    }
  }

  @Override
  public void close() {
    watcher.shutdown();
  }

  private void reload() {
    List<String> problems = new ArrayList<>();
    try {
      List<Pem> files = read();
      if (!files.equals(loaded.files())) {
        boolean sameAuthorities = files.get(2).equals(loaded.files().get(2));
        loaded = load(files);
        if (!sameAuthorities) {
          open.closeUntrusted(loaded.trust());
        }
        log.info("Reloaded the TLS files; the certificate is valid until {}", expiry());
      }
    } catch (RuntimeException e) {
      problems.add("Keeping the TLS files that were loaded before: " + e.getMessage());
    }
    try {
      adminTokenHash = readHash();
    } catch (ConfigException e) {
      adminTokenHash = ByteString.EMPTY;
      problems.add("Ignoring admin_token_hash: " + e.getMessage());
    }
    if (!problems.equals(lastProblems)) {
      problems.forEach(problem -> log.warn("{}", problem));
    }
    lastProblems = problems;
  }

  private void warnOfExpiry() {
    if (Instant.now().plus(EXPIRY_NOTICE).isAfter(expiry())) {
      log.warn("The certificate in {} is valid only until {}; renew it", config.cert(), expiry());
    }
  }

  private List<Pem> read() {
    return List.of(Pem.read(config.cert()), Pem.read(config.key()), Pem.read(config.ca()));
  }

  private ByteString readHash() {
    return config
        .adminTokenHash()
        .filter(Files::exists)
        .map(Secrets::readHash)
        .orElse(ByteString.EMPTY);
  }

  private Loaded load(List<Pem> files) {
    Pem cert = files.get(0);
    KeyedChain own = KeyedChain.of(cert, files.get(1));
    try {
      PeerTrust trust = new PeerTrust(files.get(2).certificates(), config.peerName());
      trust.checkServerTrusted(own.array(), PeerTrust.ANY_KEY_EXCHANGE);
      trust.checkClientTrusted(own.array(), PeerTrust.ANY_KEY_EXCHANGE);
      SslContext serving =
          GrpcSslContexts.configure(SslContextBuilder.forServer(own.key(), own.array()))
              .trustManager(trust)
              .clientAuth(ClientAuth.OPTIONAL)
              .build();
      SslContext dialling =
          GrpcSslContexts.forClient()
              .keyManager(own.key(), own.array())
              .trustManager(trust)
              .build();
      httpKeys.updateIdentityCredentials(own.array(), own.key());
      return new Loaded(files, own, trust, serving, dialling);
    } catch (GeneralSecurityException | IOException e) {
      throw cert.fault(
          "nodes that trust "
              + config.ca()
              + " would refuse this certificate: "
              + Throwables.getRootCause(e).getMessage());
    }
  }
}
