package io.ringstore.cli.backup;

import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.EmbeddedCluster;
import io.ringstore.client.RingstoreClient;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.metadata.Metadata;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives a test class three real nodes with the keyspace k on all of them. They have no hints and no
 * background repair, so that replicas stay as they are left.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(180)
abstract class BackupFixture {
  EmbeddedCluster cluster;
  Cli cli;
  RingstoreClient client;

  /** Empty at the start of each test. */
  @TempDir Path dir;

  @BeforeAll
  void startCluster(@TempDir Path root) {
    cluster = EmbeddedCluster.start(root, 3, "vnodes=8", "max_hints=0", "repair_interval=1d");
    cli = cluster.cli();
    client = RingstoreClient.builder().contactPoints(cluster.addresses()).build();
    cli.ok("keyspace create k --rf 3");
  }

  @AfterAll
  void stopCluster() {
    client.close();
    cluster.close();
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
}
