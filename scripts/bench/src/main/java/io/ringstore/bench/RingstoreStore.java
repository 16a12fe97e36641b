package io.ringstore.bench;

import io.grpc.ManagedChannel;
import io.netty.channel.EventLoopGroup;
import io.ringstore.cli.load.ClientDriver;
import io.ringstore.cli.load.Driver;
import io.ringstore.cli.load.Layout;
import io.ringstore.cli.load.LoadTable;
import io.ringstore.cli.load.Reply;
import io.ringstore.client.Credentials;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.wire.Sockets;
import io.ringstore.server.tls.TlsDirectory;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.CreateRoleRequest;
import io.ringstore.v1.CreateTokenRequest;
import io.ringstore.v1.Permission;
import io.ringstore.v1.Role;
import io.ringstore.v1.RowPage;
import io.ringstore.v1.ScanRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Ringstore, as {@code ringstore local up} starts it. */
final class RingstoreStore implements Store {
  private final Duration startTime;
  private final RingstoreClient client;
  private final EventLoopGroup unaryLoop = Sockets.eventLoops("unary", 1);
  private final List<ManagedChannel> unaryChannels;

  private RingstoreStore(List<String> addresses, Credentials credentials, Duration startTime) {
    this.startTime = startTime;
    client = RingstoreClient.builder().contactPoints(addresses).credentials(credentials).build();
    unaryChannels =
        addresses.stream()
            .map(a -> credentials.applyTo(Sockets.connection(a, unaryLoop)).build())
            .toList();
  }

  static RingstoreStore start(Options options, Workspace workspace)
      throws IOException, InterruptedException {
    return start(options, workspace, options.basePort, false);
  }

  /** A secure one is used with a token that may only read and write the benchmark's keyspace. */
  static RingstoreStore start(Options options, Workspace workspace, int basePort, boolean secure)
      throws IOException, InterruptedException {
    Path command = command(options);
    Path dir = workspace.cluster();
    workspace.stopWith(command, "local", "down", "--dir", dir);
    Duration took =
        workspace.run(
            command,
            "local",
            "up",
            "--nodes",
            Options.NODES,
            "--base-port",
            basePort,
            "--secure=" + secure,
            "--dir",
            dir);
    List<String> addresses = addresses(basePort);
    return new RingstoreStore(
        addresses, secure ? application(addresses, dir) : Credentials.NONE, took);
  }

  /** An admin's token would skip the check of each request's table. */
  private static Credentials application(List<String> addresses, Path dir) throws IOException {
    TlsDirectory files = new TlsDirectory(dir.resolve("tls"));
    Credentials admin = Credentials.of(files.ca(), Files.readString(files.adminToken()));
    try (RingstoreClient client =
        RingstoreClient.builder().contactPoints(addresses).credentials(admin).build()) {
      table(Trial.KEYSPACE, Layout.NARROW).create(client);
      Role.Builder role = Role.newBuilder().setName("bench");
      for (Permission permission : List.of(Permission.READ, Permission.WRITE)) {
        role.addGrantsBuilder().setPermission(permission).setScope(Trial.KEYSPACE);
      }
      client.access().createRole(CreateRoleRequest.newBuilder().setRole(role).build());
      CreateTokenRequest token =
          CreateTokenRequest.newBuilder().setName("bench").addRoles(role.getName()).build();
      return Credentials.of(files.ca(), client.access().createToken(token).getSecret());
    }
  }

  static Path command(Options options) {
    return options.root.resolve("scripts/ringstore");
  }

  static List<String> addresses(Options options) {
    return addresses(options.basePort);
  }

  private static List<String> addresses(int basePort) {
    return IntStream.range(0, Options.NODES).mapToObj(i -> "127.0.0.1:" + (basePort + i)).toList();
  }

  @Override
  public Duration startTime() {
    return startTime;
  }

  @Override
  public Driver open(String keyspace, Layout layout) {
    LoadTable table = table(keyspace, layout);
    table.create(client);
    return new ClientDriver(client, table);
  }

  @Override
  public Optional<Driver> openUnary(String keyspace) {
    return Optional.of(new UnaryDriver(unaryChannels, table(keyspace, Layout.NARROW)));
  }

  @Override
  public void scan(String keyspace, int split, Reply reply) {
    ScanRequest request =
        table(keyspace, Layout.NARROW).scan(split, Options.SCAN_SPLITS, Options.SCAN_PAGE_ROWS);
    readPages(request, client.scanAsync(request), reply);
  }

  @Override
  public Versions versions(String keyspace, String table) {
    return new RingstoreVersions(client, keyspace, table);
  }

  @Override
  public Replicas replicas(Options options, Workspace workspace) {
    return new RingstoreReplicas(options, workspace, client);
  }

  @Override
  public Growth growth(Options options, Workspace workspace) {
    return new RingstoreGrowth(options, workspace, client);
  }

  @Override
  public void close() {
    client.close();
    unaryChannels.forEach(ManagedChannel::shutdownNow);
    var unused = unaryLoop.shutdownGracefully();
  }

  private void readPages(ScanRequest request, CompletableFuture<RowPage> coming, Reply reply) {
    reply.after(
        coming,
        page -> {
          String token = page.getNextPageToken();
          CompletableFuture<RowPage> next =
              token.isEmpty()
                  ? null
                  : client.scanAsync(request.toBuilder().setPageToken(token).build());
          LoadTable.deliver(page, reply);
          if (next == null) {
            reply.done();
          } else {
            readPages(request, next, reply);
          }
        });
  }

  private static LoadTable table(String keyspace, Layout layout) {
    return new LoadTable(keyspace, layout, Consistency.QUORUM);
  }
}
