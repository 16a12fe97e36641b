package io.ringstore.cli;

import static io.ringstore.cli.fixture.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.ProcessCluster;
import io.ringstore.cli.fixture.Ring;
import io.ringstore.cli.load.ClientDriver;
import io.ringstore.cli.load.Generator;
import io.ringstore.cli.load.Generator.Checks;
import io.ringstore.cli.load.Layout;
import io.ringstore.cli.load.Ledger;
import io.ringstore.cli.load.LoadTable;
import io.ringstore.cli.load.Workload;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.Consistency;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real processes, under the load and the checks of {@code load --verify}, and kill -9. */
@Timeout(300)
class ScalingTest {
  private static final int ROWS = 2_000;

  @TempDir Path dir;

  @Test
  void threeNodesBecomeSixAndThreeAgainWithNoFailedRequest() throws Exception {
    try (ProcessCluster cluster = ProcessCluster.up(dir, "--set vnodes=16");
        // The one contact point is among the nodes that leave.
        RingstoreClient client =
            RingstoreClient.builder()
                .contactPoints(cluster.addresses().get(0))
                .timeout(ProcessCluster.PATIENCE)
                .build()) {
      LoadTable table = new LoadTable("k", Layout.NARROW, Consistency.QUORUM);
      table.create(client);
      Generator generator =
          new Generator(
              new ClientDriver(client, table), new Ledger(0, ROWS, 100), 2, Checks.FRESHNESS, 10);
      assertThat(generator.fill().await().failed()).isZero();

      FutureTask<Void> changes = new FutureTask<>(() -> change(cluster));
      new Thread(changes).start();
      List<String> errors = new ArrayList<>();
      while (!changes.isDone()) {
        Optional.ofNullable(
                generator.run(Workload.MIXED, Duration.ofMillis(15)).await().lastError())
            .ifPresent(errors::add);
        Thread.sleep(50); // Leaves a small machine some time for the nodes that are starting.
      }
      changes.get();
      assertThat(errors).isEmpty();

      assertThat(generator.readAll().await().operations()).isEqualTo(ROWS);
      assertThat(generator.ledger().examples()).isEmpty();
      JsonNode up = cluster.local("up --json").succeeded().json();
      assertThat(up.get("nodes").findValuesAsText("name"))
          .containsExactly("node4", "node6", "node7");
      Cli cli = Cli.of(up.get("host").asText());
      long rows = cli.ok("export", table.name()).lines().size();
      assertThat(rows).isBetween(1L, ROWS - 1L);
      eventually(() -> assertThat(new Ring(cli).copies()).isEqualTo(3 * rows));
    }
  }

  /** Only one node is down at a time, since two would cost some range its quorum. */
  private Void change(ProcessCluster cluster) throws Exception {
    Cli cli = cluster.cli();
    Ring ring = new Ring(cli);
    cli.ok("plan throttle 1");
    cluster.local("add --nodes 3 --no-wait").succeeded();
    eventually(() -> assertThat(cli.ok("status").out()).contains("Plan: join"));
    for (String victim : List.of("node4", leader())) {
      cluster.local("kill", victim).succeeded();
      cluster.local("start", victim).succeeded();
    }
    assertThat(ring.states()).contains("UJ node4");
    cli.ok("plan throttle off");
    eventually(() -> assertThat(ring.states()).matches("(UN node\\d(, )?){6}"));

    cluster.local("kill node5").succeeded();
    cluster.local("add --replace node5").succeeded();
    cli.ok("node decommission node1 node2 node3 --yes");
    return null;
  }

  /** The node that said so last. A line starts with its time. */
  private String leader() throws IOException {
    TreeMap<String, String> byLine = new TreeMap<>();
    for (String node : List.of("node1", "node2", "node3")) {
      Files.readAllLines(dir.resolve(node).resolve("log")).stream()
          .filter(line -> line.contains("leads the metadata voters"))
          .forEach(line -> byLine.put(line, node));
    }
    return byLine.lastEntry().getValue();
  }
}
