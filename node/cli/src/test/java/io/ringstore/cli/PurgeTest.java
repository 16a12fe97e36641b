package io.ringstore.cli;

import static io.ringstore.cli.fixture.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import com.google.common.net.HostAndPort;
import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.ProcessCluster;
import io.ringstore.server.config.NodeConfig;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Deleted rows stay deleted, on three real processes. Hints are off, so repair does the work. */
class PurgeTest {
  private static final Duration PURGE_DELAY = Duration.ofSeconds(2);

  /** Enough that a surviving node leads the purge of some, whichever node is killed. */
  private static final List<String> DOOMED = List.of("a", "b", "c", "d", "e", "f", "g", "h");

  private static ProcessCluster cluster;
  private static Cli cli;

  @BeforeAll
  static void start(@TempDir Path dir) {
    cluster =
        ProcessCluster.up(
            dir,
            "--set vnodes=16 --set max_hints=0 --set purge_delay=" + PURGE_DELAY.toSeconds() + "s");
    cli = cluster.cli();
  }

  @BeforeEach
  void startWhatWasKilled() {
    cluster.local("up").succeeded();
  }

  @AfterAll
  static void destroy() {
    cluster.close();
  }

  @Test
  void aReplicaThatMissedDeletesHoldsUpThePurgeAndRevivesNoRow() throws Exception {
    createAndFill("away");
    cluster.local("kill node3").succeeded();
    DOOMED.forEach(id -> cli.ok("delete away.t id=" + id));

    eventually(() -> assertThat(cli.run("status").out()).contains("purging waits for node3"));
    // The tombstones are falling due, and this gives a wrong purge the time to happen.
    Thread.sleep(PURGE_DELAY.toMillis());
    JsonNode waiting = status("away");
    assertThat(waiting.findValuesAsText("tombstones")).containsExactly("8", "8", "null");
    assertThat(waiting.findValues("purge_held_by"))
        .map(JsonNode::toString)
        .containsExactly("[\"node3\"]", "[\"node3\"]");
    assertThat(metricsOfNode1())
        .contains("ringstore_purge_held{node=\"node3\"} 1.0", "ringstore_peers_up 1.0")
        .anyMatch(line -> line.startsWith("ringstore_purge_lag_seconds "))
        .doesNotContain("ringstore_purge_lag_seconds 0.0");

    cluster.local("start node3").succeeded();
    awaitPurge("away");
    assertOnlyTheKeptRowIsLeft("away");
    assertThat(metricsOfNode1())
        .contains("ringstore_purge_held{node=\"node3\"} 0.0", "ringstore_peers_up 2.0");
  }

  @Test
  void aPurgeSurvivesKillingEveryNodeAndSparesOtherTables() throws Exception {
    createAndFill("crash");
    DOOMED.forEach(id -> cli.ok("delete crash.t --consistency all id=" + id));
    createAndFill("other");
    awaitPurge("crash");
    cli.ok("put other.t id=late --consistency all");

    cluster.local("kill node1 node2 node3").succeeded();
    cluster.local("up").succeeded();

    assertOnlyTheKeptRowIsLeft("crash");
    assertThat(status("other").findValuesAsText("rows")).containsExactly("10", "10", "10");
    assertThat(cli.ok("export other.t").column("id")).containsAll(DOOMED).contains("kept", "late");
  }

  private static void createAndFill(String keyspace) {
    cli.ok("keyspace create --rf 3", keyspace);
    cli.ok("table create --partition-key id:text", keyspace + ".t");
    cli.ok("put --consistency all", keyspace + ".t", "id=kept");
    DOOMED.forEach(id -> cli.ok("put --consistency all", keyspace + ".t", "id=" + id));
  }

  private static void awaitPurge(String keyspace) throws InterruptedException {
    eventually(
        () ->
            assertThat(status(keyspace).findValuesAsText("tombstones"))
                .containsExactly("0", "0", "0"));
  }

  /** Counts on each replica first, since a read would repair what it finds. */
  private static void assertOnlyTheKeptRowIsLeft(String keyspace) {
    assertThat(status(keyspace).findValuesAsText("rows")).containsExactly("1", "1", "1");
    cli.ok("check", keyspace);
    assertThat(cli.ok("export --consistency all", keyspace + ".t").column("id"))
        .containsExactly("kept");
  }

  private static JsonNode status(String keyspace) {
    return cli.run("status --json --keyspace", keyspace).json();
  }

  private static List<String> metricsOfNode1() throws IOException {
    HostAndPort node = HostAndPort.fromString(cluster.addresses().get(0));
    int port = node.getPort() + NodeConfig.HTTP_PORT_OFFSET;
    return Resources.readLines(
        URI.create("http://" + node.getHost() + ":" + port + "/metrics").toURL(), UTF_8);
  }
}
