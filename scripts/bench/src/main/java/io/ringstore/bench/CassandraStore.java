package io.ringstore.bench;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.config.ProgrammaticDriverConfigLoaderBuilder;
import io.ringstore.cli.load.Driver;
import io.ringstore.cli.load.Layout;
import io.ringstore.cli.load.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Apache Cassandra, as {@code peer/cluster} starts it, with its default commit log. */
final class CassandraStore implements Store {
  private final Duration startTime;
  private final CqlSession session;
  private final Map<String, CassandraDriver> drivers = new HashMap<>();

  private CassandraStore(Duration startTime, boolean conditional) {
    this.startTime = startTime;
    // The driver is token-aware for prepared statements. Like Ringstore's client it gets one event
    // loop, which also lets it put the most requests into one system call.
    ProgrammaticDriverConfigLoaderBuilder config =
        DriverConfigLoader.programmaticBuilder()
            .withStringList(DefaultDriverOption.CONTACT_POINTS, List.of("127.0.0.1:9042"))
            .withString(DefaultDriverOption.LOAD_BALANCING_LOCAL_DATACENTER, "datacenter1")
            .withString(DefaultDriverOption.REQUEST_CONSISTENCY, "QUORUM")
            .withBoolean(DefaultDriverOption.REQUEST_DEFAULT_IDEMPOTENCE, true)
            .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofSeconds(30))
            .withInt(DefaultDriverOption.REQUEST_PAGE_SIZE, Options.SCAN_PAGE_ROWS)
            .withInt(DefaultDriverOption.NETTY_IO_SIZE, 1)
            .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
            .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0);
    if (conditional) {
      // With version 5, the driver can fail to decode a conditional write's error, and then drops
      // the connection with all its requests.
      config.withString(DefaultDriverOption.PROTOCOL_VERSION, "V4");
    }
    session = CqlSession.builder().withConfigLoader(config.build()).build();
  }

  static CassandraStore start(Options options, Workspace workspace, Row.Setup setup)
      throws IOException, InterruptedException {
    boolean conditional = setup == Row.Setup.CONDITIONAL;
    if (setup == Row.Setup.LARGE) {
      // It leaves caching to the kernel, so what is not heap goes to its memtables.
      workspace.setUnlessInherited("PEER_HEAP", options.largeMib * 2 / 3 + "m");
      workspace.setUnlessInherited(
          "PEER_YAML", "memtable_offheap_space: " + options.largeMib / 3 + "MiB");
    }
    Path peer = options.root.resolve("scripts/bench/peer");
    if (!Files.exists(peer.resolve("lib"))) {
      // The launcher would do this itself, but then the download would be timed.
      workspace.run("mvn", "-q", "-B", "-f", peer.resolve("pom.xml"), "package");
    }
    if (conditional) {
      // A Paxos round holds a request thread while it waits, so more of them do better.
      workspace.setUnlessInherited("PEER_THREADS", "4");
      workspace.setUnlessInherited("PEER_CQL_THREADS", "32");
      // As long as Ringstore's client waits. With the default second, a cold node times out.
      workspace.setUnlessInherited(
          "PEER_YAML", "cas_contention_timeout: 10s\nwrite_request_timeout: 10s");
    }
    Path launcher = peer.resolve("cluster");
    workspace.stopWith(launcher, "down", workspace.cluster());
    return new CassandraStore(
        workspace.run(launcher, "up", Options.NODES, workspace.cluster()), conditional);
  }

  @Override
  public Duration startTime() {
    return startTime;
  }

  @Override
  public Driver open(String keyspace, Layout layout) {
    return drivers.computeIfAbsent(
        layout.tableIn(keyspace),
        table -> {
          createKeyspace(keyspace);
          session.execute(
              layout == Layout.WIDE
                  ? "CREATE TABLE %s (part bigint, id bigint, value blob, PRIMARY KEY (part, id))"
                      .formatted(table)
                  : "CREATE TABLE %s (id bigint PRIMARY KEY, value blob)".formatted(table));
          return new CassandraDriver(session, table, layout);
        });
  }

  @Override
  public Optional<Driver> openUnary(String keyspace) {
    return Optional.empty();
  }

  @Override
  public void scan(String keyspace, int split, Reply reply) {
    requireNonNull(drivers.get(Layout.NARROW.tableIn(keyspace))).scan(split, reply);
  }

  @Override
  public Versions versions(String keyspace, String table) {
    createKeyspace(keyspace);
    return new CassandraVersions(session, keyspace + "." + table);
  }

  @Override
  public Records records(String keyspace, String table) {
    createKeyspace(keyspace);
    return new CassandraRecords(session, keyspace + "." + table);
  }

  @Override
  public Replicas replicas(Options options, Workspace workspace) {
    return new CassandraReplicas(options, workspace);
  }

  @Override
  public Growth growth(Options options, Workspace workspace) {
    return new CassandraGrowth(options, workspace);
  }

  @Override
  public void close() {
    session.close();
  }

  private void createKeyspace(String keyspace) {
    session.execute(
        "CREATE KEYSPACE IF NOT EXISTS %s WITH replication =".formatted(keyspace)
            + " {'class': 'NetworkTopologyStrategy', 'datacenter1': 3}");
  }
}
