package io.ringstore.bench;

import static com.google.common.base.Preconditions.checkState;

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
import io.ringstore.v1.CreateKeyspaceRequest;
import io.ringstore.v1.CreateRoleRequest;
import io.ringstore.v1.CreateTokenRequest;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Permission;
import io.ringstore.v1.Role;
import io.ringstore.v1.RowPage;
import io.ringstore.v1.ScanRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Ringstore, as {@code ringstore local up} starts it. */
final class RingstoreStore implements Store {
  private final Duration startTime;
  private final RingstoreClient client;
  private final EventLoopGroup unaryLoop = Sockets.eventLoops("unary", 1);
  private final List<ManagedChannel> unaryChannels = new ArrayList<>();
  private final List<String> addresses;
  private final Credentials credentials;

  private RingstoreStore(List<String> addresses, Credentials credentials, Duration startTime) {
    this.startTime = startTime;
    client = RingstoreClient.builder().contactPoints(addresses).credentials(credentials).build();
    this.addresses = addresses;
    this.credentials = credentials;
  }

  static RingstoreStore start(Options options, Workspace workspace, Row.Setup setup)
      throws IOException, InterruptedException {
    return start(options, workspace, options.basePort, setup);
  }

  /** A secure one is used with a token that may only read and write the benchmark's keyspace. */
  static RingstoreStore start(Options options, Workspace workspace, int basePort, Row.Setup setup)
      throws IOException, InterruptedException {
    boolean secure = setup == Row.Setup.TLS;
    if (setup == Row.Setup.SLOW_DISK) {
      slowDownSyncs(options, workspace);
    } else if (setup == Row.Setup.LARGE) {
      workspace.setUnlessInherited("RINGSTORE_MEMORY", options.largeMib + "MiB");
    }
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

  private static void slowDownSyncs(Options options, Workspace workspace)
      throws IOException, InterruptedException {
    Path library = workspace.file("slow-fsync.so");
    workspace.run(
        "gcc",
        "-O2",
        "-shared",
        "-fPIC",
        "-o",
        library,
        options.root.resolve("scripts/slow-fsync.c"));
    checkState(System.getenv("LD_PRELOAD") == null, "LD_PRELOAD is set, so syncs cannot be slowed");
    workspace.setUnlessInherited("LD_PRELOAD", library.toString());
    workspace.setUnlessInherited(
        "SLOW_FSYNC_FILE", Files.writeString(workspace.file("delay"), "2000").toString());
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
    return Optional.of(openUnary(keyspace, addresses.size()));
  }

  Driver openUnary(String keyspace, int connections) {
    while (unaryChannels.size() < connections) {
      String address = addresses.get(unaryChannels.size() % addresses.size());
      unaryChannels.add(credentials.applyTo(Sockets.connection(address, unaryLoop)).build());
    }
    return new UnaryDriver(unaryChannels.subList(0, connections), table(keyspace, Layout.NARROW));
  }

  @Override
  public Records records(String keyspace, String table) {
    createKeyspace(keyspace);
    return new RingstoreRecords(client, keyspace + "." + table);
  }

  @Override
  public void scan(String keyspace, int split, Reply reply) {
    ScanRequest request =
        table(keyspace, Layout.NARROW).scan(split, Options.SCAN_SPLITS, Options.SCAN_PAGE_ROWS);
    readPages(request, client.scanAsync(request), reply);
  }

  @Override
  public Versions versions(String keyspace, String table) {
    createKeyspace(keyspace);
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

  private void createKeyspace(String keyspace) {
    client
        .schema()
        .createKeyspace(
            CreateKeyspaceRequest.newBuilder()
                .setKeyspace(Keyspace.newBuilder().setName(keyspace))
                .setReplicationFactor(Options.NODES)
                .setIfNotExists(true)
                .build());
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
