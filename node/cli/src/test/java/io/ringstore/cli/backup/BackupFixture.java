package io.ringstore.cli.backup;

import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.EmbeddedCluster;
import io.ringstore.client.RingstoreClient;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.metadata.Metadata;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Three real nodes with no hints and no background repair, so that replicas stay as they are left.
 */
record BackupFixture(EmbeddedCluster cluster, Cli cli, RingstoreClient client)
    implements AutoCloseable {
  /** With the keyspace k on all three. */
  static BackupFixture start(Path root) {
    EmbeddedCluster cluster =
        EmbeddedCluster.start(root, 3, "vnodes=8", "max_hints=0", "repair_interval=1d");
    cluster.cli().ok("keyspace create k --rf 3");
    return new BackupFixture(
        cluster,
        cluster.cli(),
        RingstoreClient.builder().contactPoints(cluster.addresses()).build());
  }

  Metadata metadata() {
    return cluster.node(1).member().orElseThrow().membership().metadata();
  }

  void create(String table, String... rows) {
    cli.ok("table create --partition-key id:int --column v:text", table);
    cli.withInput("id,v\n" + String.join("\n", rows)).ok("import --consistency all", table, "-");
  }

  void createWithSeveralBlocks(String table) {
    String text = "x".repeat(Limits.PAGE_BYTES * 2 / 3);
    create(table, "0," + text, "1," + text, "2," + text);
  }

  List<String> values(String table) {
    return cli.ok("export", table).column("v");
  }

  static Retries retries() {
    return new Retries(Duration.ofMinutes(1), note -> {});
  }

  @Override
  public void close() {
    client.close();
    cluster.close();
  }
}
