package io.ringstore.cli.topology;

import static io.ringstore.cli.fixture.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.EmbeddedCluster;
import io.ringstore.cli.fixture.Ring;
import io.ringstore.cli.fixture.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class PlanCommandsTest {
  private static final String ALL_UP = "UN node1, UN node2, UN node3, UN node4";

  private static EmbeddedCluster cluster;
  private static Cli cli;
  private static Ring ring;

  /** Every test leaves four nodes at RF 3. */
  @BeforeAll
  static void start(@TempDir Path dir) {
    cluster = EmbeddedCluster.start(dir, 4, "vnodes=16");
    cli = cluster.cli();
    ring = new Ring(cli);
    ring.fill("3");
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aDryRunShowsWhatWouldMoveAndChangesNothing() {
    JsonNode plan = cli.ok("node decommission node4 --dry-run --json").json();
    JsonNode before = cli.ok("status --keyspace k --json").json();
    JsonNode leaver = before.at("/nodes/3");
    assertThat(plan.get("moves").findValuesAsText("to")).containsOnly("node1", "node2", "node3");
    assertThat(plan.get("moves").findValues("share").stream().mapToDouble(JsonNode::asDouble).sum())
        .isCloseTo(leaver.get("owns").asDouble(), within(1e-9));
    assertThat(plan.get("bytes").asDouble() / leaver.get("bytes").asDouble()).isBetween(0.8, 1.25);
    assertThat(cli.ok("node decommission node4 --dry-run").out())
        .contains("Dry run: decommission node4. About ")
        .containsPattern("\nk +node1 +7\\d\\.\\d% +100\\.0%");
    assertThat(cli.ok("status --json").json().get("epoch")).isEqualTo(before.get("epoch"));
  }

  @Test
  void replicationRisesUnaskedAndFallsOnlyOnceAgreed() throws Exception {
    assertThat(cli.ok("keyspace alter k --rf 4 --json").json().get("state").asText())
        .isEqualTo("finished");
    assertThat(ring.copies()).isEqualTo(4 * Ring.ROWS);
    cli.run("keyspace alter k --rf 3").failed(2, "drop replicas", "--yes");
    cli.typing("y\n").ok("keyspace alter k --rf dc1=3");
    assertThat(ring.copies()).isEqualTo(3 * Ring.ROWS);
    cli.ok("rebalance --by ownership");
    ring.assertWhole(3);
  }

  @Test
  void slotsMoveWithTheirKeysAndHashTagsKeepKeysTogether() throws Exception {
    cli.ok("keyspace create carts --rf 1 --partitioner redis-slots");
    cli.ok("table create carts.t --partition-key k:text --column v:int");
    List<String> keys = List.of("{user1}.cart", "{user1}.profile");
    keys.forEach(key -> cli.ok("put carts.t v=1 k=" + key));
    assertThat(cli.ok("token --partitioner redis-slots", keys.toArray()).lines())
        .containsExactly("8106", "8106");
    String gainer = replicaOf(keys.get(0)).equals("node1") ? "node2" : "node1";

    assertThat(cli.ok("slots move 8100-8199 7 --to", gainer).out())
        .contains("move 101 of the slots 7-8199 to " + gainer);

    for (String key : keys) {
      assertThat(replicaOf(key)).isEqualTo(gainer);
      assertThat(cli.ok("get carts.t --json k=" + key).json().get("v").asInt()).isEqualTo(1);
    }
    Run list = cli.ok("slots list --json");
    assertThat(list.column("count").stream().mapToInt(Integer::parseInt).sum()).isEqualTo(16_384);
    assertThat(
            cli.ok("slots list --keyspace k --json").column("count").stream()
                .mapToInt(Integer::parseInt)
                .sum())
        .isEqualTo(3 * 16_384);
    cli.ok("slots move 0-16383 --to node3");
    assertThat(cli.ok("slots list").out()).containsPattern("node3 +dc1 +16384 +0-16383\n");
    assertThat(ring.copies()).isEqualTo(3 * Ring.ROWS + keys.size());

    eventually(
        () ->
            assertThat(cli.ok("top carts").out())
                .containsPattern("carts.t +k=\\{user1}.cart .* node3"));
    assertThat(cli.ok("top carts.t --limit 1 --json").json().at("/partitions/0/key/k").asText())
        .isIn(keys);
    cli.ok("table drop carts.t --yes");
    cli.ok("keyspace drop carts --yes");
    assertThat(cli.ok("status").out()).containsPattern("node3 .* 16\\+\\d+ ");
    cli.ok("rebalance");
    assertThat(cli.ok("status --json").json().findValuesAsText("extra_tokens")).containsOnly("0");
    ring.assertWhole(3);
  }

  @Test
  void aCancelledPlanFailsTheCommandThatWaitsForIt() throws Exception {
    cli.ok("plan throttle 1");
    // Not on the common pool: Ratis needs that, and on two cores Java 25 gives it a single thread.
    CompletableFuture<Run> waiting =
        CompletableFuture.supplyAsync(
            () -> cli.run("node decommission node4 --yes"), task -> new Thread(task).start());
    ring.await("UN node1, UN node2, UN node3, UL node4");
    assertThat(cli.ok("status").out()).contains("\nPlan: decommission node4");
    assertThat(cli.ok("plan show").out())
        .contains("decommission node4", "Ranges copied", "at most 1 B a second");
    cli.run("rebalance --no-wait").failed(1, "another plan is running");
    cli.ok("plan cancel");
    cli.ok("plan throttle off");

    assertThat(waiting.get().status()).isEqualTo(1);
    assertThat(waiting.get().err()).contains("the plan was cancelled");
    assertThat(ring.states()).isEqualTo(ALL_UP);
    ring.assertWhole(3);
    eventually(
        () -> assertThat(cli.ok("plan show").lines()).containsExactly("No plan is running."));
  }

  @Test
  void okToStopAndTheStatusTellWhatMayFail() throws Exception {
    assertThat(cli.ok("status").out())
        .contains("Keyspace k: all data has a quorum, and keeps it without any one node\n");
    cli.ok("node ok-to-stop node1");
    assertThat(cli.run("node ok-to-stop node1 node2").status()).isEqualTo(1);

    cluster.stop(4);
    ring.await("UN node1, UN node2, UN node3, DN node4");
    assertThat(cli.run("status").out()).contains("would lose it with one more node");
    cli.ok("node ok-to-stop node4");
    Run refused = cli.run("node ok-to-stop node1");
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.out()).contains("% of the data lacks a quorum", "Down already: node4");
    cluster.startNode(4);
    for (String address : cluster.addresses()) {
      new Ring(Cli.of(address)).await(ALL_UP);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "node decommission node9 --yes | 2 | no node",
        "node decommission node4 | 2 | --yes",
        "node decommission node3 node4 --yes | 1 | 3 replicas",
        "node remove node4 --yes | 1 | decommission",
        "node ok-to-stop node9 | 2 | no node",
        "keyspace alter none --rf 1 | 2 | no keyspace",
        "rebalance --by luck | 2 | ownership",
        "slots move 16384 --to node1 | 2 | from 0 to 16383",
        "slots move 9-7 --to node1 | 2 | names no slots",
        "slots move 7 --to node9 | 2 | no node",
        "top --seconds 61 | 2 | from 1 to 60",
        "top none | 2 | no keyspace",
        "rebalance --accept-data-loss | 2 | --yes",
        "plan cancel | 1 | no plan",
        "plan throttle fast | 2 | not a rate",
        "plan resume --yes | 2 | --accept-data-loss"
      })
  void refusalsNameTheCauseAndChangeNothing(String command, int status, String cause) {
    Run refused = cli.run(command);
    assertThat(refused.status()).isEqualTo(status);
    assertThat(refused.err()).contains(cause);
    assertThat(ring.states()).isEqualTo(ALL_UP);
  }

  private static String replicaOf(String key) {
    return cli.ok("locate carts.t --json k=" + key).json().at("/replicas/0").asText();
  }
}
