package io.ringstore.server;

import static io.ringstore.server.Requests.message;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.stub.MetadataUtils;
import io.grpc.util.AdvancedTlsX509KeyManager;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.ssl.SslContextBuilder;
import io.ringstore.client.Credentials;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.wire.Sockets;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.tls.CompanyCa;
import io.ringstore.server.tls.CompanyCa.Issued;
import io.ringstore.server.tls.Secrets;
import io.ringstore.server.tls.TlsDirectory;
import io.ringstore.v1.CreateRoleRequest;
import io.ringstore.v1.CreateTokenRequest;
import io.ringstore.v1.Grant;
import io.ringstore.v1.InitClusterRequest;
import io.ringstore.v1.Role;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/**
 * Secure nodes in this JVM, under an authority that also issues to others. It keeps all that they
 * log.
 */
final class SecureCluster implements AutoCloseable {
  static final String PEER_NAME = "nodes.db.example";

  final Path root;
  final CompanyCa company = new CompanyCa("Acme");
  final String adminToken;
  final List<Node> nodes = new ArrayList<>();
  final List<String> log = new CopyOnWriteArrayList<>();

  private final EventLoopGroup loop = Sockets.eventLoops("secure-test", 1);
  private final List<Closeable> opened = new ArrayList<>();

  SecureCluster(Path root) throws Exception {
    this.root = root;
    Files.writeString(ca(), CompanyCa.pem(company.root));
    Secrets.writeToken(root.resolve("admin.token"), root.resolve("admin.sha256"));
    adminToken = Files.readString(root.resolve("admin.token")).strip();
    AppenderBase<ILoggingEvent> keeper =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            log.add(
                event.getFormattedMessage()
                    + ThrowableProxyUtil.asString(event.getThrowableProxy()));
          }
        };
    keeper.start();
    ((Logger) LoggerFactory.getLogger("audit")).setLevel(ch.qos.logback.classic.Level.INFO);
    for (String name : List.of(org.slf4j.Logger.ROOT_LOGGER_NAME, "audit")) {
      Logger logger = (Logger) LoggerFactory.getLogger(name);
      logger.addAppender(keeper);
      opened.add(() -> logger.detachAppender(keeper));
    }
  }

  Path ca() {
    return root.resolve("ca.pem");
  }

  Path files(String node) {
    return root.resolve(node + "-tls");
  }

  /** Starts a node with a certificate of its own. */
  @CanIgnoreReturnValue
  Node add(String name, String... settings) throws Exception {
    if (!Files.exists(files(name))) {
      company.install(company.issue(PEER_NAME), files(name));
      Files.copy(root.resolve("admin.sha256"), files(name).resolve("admin.sha256"));
    }
    List<String> all = new ArrayList<>(List.of(settings));
    all.add("tls_peer_name=" + PEER_NAME);
    TlsDirectory.settings(files(name)).forEach((key, value) -> all.add(key + "=" + value));
    return addPlain(name, all.toArray(String[]::new));
  }

  @CanIgnoreReturnValue
  Node addPlain(String name, String... settings) {
    List<String> all = new ArrayList<>(List.of(settings));
    all.addAll(List.of("name=" + name, "data_dir=" + root.resolve(name), "listen=127.0.0.1:0"));
    all.addAll(List.of("vnodes=8", "threads=1", "memory=576MiB", "request_timeout=30s"));
    Node node = Node.start(NodeConfig.load(null, Map.of(), all));
    nodes.add(node);
    return node;
  }

  /** Founds a cluster of the nodes so far, and gives its admin's client. */
  RingstoreClient found() throws IOException {
    RingstoreClient admin = client(adminToken);
    var unused =
        admin
            .admin()
            .initCluster(
                InitClusterRequest.newBuilder()
                    .addAllAddresses(Lists.transform(nodes, Node::address))
                    .build());
    return admin;
  }

  RingstoreClient client(String token) throws IOException {
    return client(nodes.get(0), Credentials.of(ca(), token));
  }

  RingstoreClient client(Node node, Credentials credentials) {
    RingstoreClient client =
        RingstoreClient.builder()
            .contactPoints(node.address())
            .credentials(credentials)
            .timeout(Duration.ofMinutes(1))
            .build();
    opened.add(client::close);
    return client;
  }

  /** Makes a role and a token of one name. Each grant is such as "READ shop". */
  static String token(RingstoreClient admin, String name, String... grants) {
    Role.Builder role = Role.newBuilder().setName(name);
    for (String grant : grants) {
      role.addGrants(message(Grant.class, "permission: " + grant.replace(" ", " scope: '") + "'"));
    }
    var unused = admin.access().createRole(CreateRoleRequest.newBuilder().setRole(role).build());
    return admin
        .access()
        .createToken(CreateTokenRequest.newBuilder().setName(name).addRoles(name).build())
        .getSecret();
  }

  /**
   * A connection to the first node that shows a certificate, a token, both or, for null, neither.
   */
  ManagedChannel channel(Issued certificate, String token) throws IOException {
    SslContextBuilder tls = GrpcSslContexts.forClient().trustManager(company.root);
    if (certificate != null) {
      // Unlike the JDK's key manager, this one also shows a certificate that was not asked for.
      AdvancedTlsX509KeyManager keys = new AdvancedTlsX509KeyManager();
      keys.updateIdentityCredentials(certificate.chain(), certificate.key());
      tls.keyManager(keys);
    }
    Metadata headers = new Metadata();
    if (token != null) {
      headers.put(Credentials.HEADER, "Bearer " + token);
    }
    ManagedChannel channel =
        Sockets.connection(nodes.get(0).address(), loop)
            .useTransportSecurity()
            .sslContext(tls.build())
            .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
            .build();
    opened.add(channel::shutdownNow);
    return channel;
  }

  @Override
  public void close() throws IOException {
    for (Closeable each : opened) {
      each.close();
    }
    nodes.forEach(Node::close);
    var unused = loop.shutdownGracefully();
  }

  static boolean mayObserve(Node node, String token) {
    return node.mayObserve(
        token, new InetSocketAddress(InetAddress.getLoopbackAddress(), 1), "GET /");
  }
}
