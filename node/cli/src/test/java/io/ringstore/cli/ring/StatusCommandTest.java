package io.ringstore.cli.ring;

import static io.ringstore.cli.fixture.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringstore.cli.Main;
import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.EmbeddedCluster;
import io.ringstore.cli.fixture.Run;
import io.ringstore.cli.shell.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusCommandTest {
  private static EmbeddedCluster cluster;
  private static Cli cli;

  @BeforeAll
  static void start(@TempDir Path dir) throws Exception {
    cluster = EmbeddedCluster.start(dir, 3, "vnodes=16");
    cli = cluster.cli();
    cli.ok("keyspace create two --rf 2");
    cli.ok("table create two.t --partition-key id:text");
    cli.ok("put two.t id=a --consistency all");
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  @Test
  void showsWhoseViewItIsAndALineForEachNode() {
    List<String> lines = cli.ok("status --host", cluster.addresses().get(1)).lines();
    assertThat(lines.get(0)).matches("The ring as node2 sees it, at epoch \\d+: 3 of 3 nodes up");
    assertThat(lines.subList(2, lines.size() - 1))
        .hasSize(3)
        .allMatch(line -> line.matches("UN  node\\d .* 16 +\\d+\\.\\d%  \\[#+\\.+] .*"));
    assertThat(lines)
        .last()
        .isEqualTo(
            "Keyspace two: all data has a quorum, but some would lose it with one more node");
  }

  @Test
  void anUpgradeWithNoNewerLevelAsksNothingAndChangesNothing() {
    JsonNode epoch = cli.ok("status --json").json().get("epoch");

    assertThat(cli.ok("cluster upgrade").out()).contains("the newest that every node knows");
    JsonNode levels = cli.ok("cluster upgrade --json").json();

    assertThat(levels.get("new_level").asInt())
        .isPositive()
        .isEqualTo(levels.get("old_level").asInt());
    assertThat(cli.ok("status --json").json().get("epoch")).isEqualTo(epoch);
  }

  @Test
  void jsonCountsOwnershipOfTheRingOrOfAKeyspace() {
    JsonNode ring = cli.ok("--json status").json();
    assertThat(ring.get("epoch").asLong()).isPositive();
    assertThat(ring.get("nodes").get(0).fieldNames())
        .toIterable()
        .contains("name address dc rack up state tokens owns rows tombstones bytes".split(" "));
    assertThat(ring.findValuesAsText("state")).containsOnly("normal");
    assertThat(sum(ring, "owns")).isCloseTo(1, within(1e-9));
    assertThat(sum(ring, "rows")).isEqualTo(2);
    JsonNode keyspace = cli.ok("status --keyspace two --json").json();
    assertThat(sum(keyspace, "owns")).isCloseTo(2, within(1e-9));
    cli.run("status --keyspace none").failed(2, "none");
  }

  @Test
  void rangesTileTheRingAndAgreeWithLocate() {
    JsonNode ranges = cli.ok("status --ranges --keyspace two --json").json().get("ranges");
    assertThat(ranges).hasSize(48);
    assertThat(sum(ranges, "share")).isCloseTo(1, within(1e-9));
    for (char key = 'a'; key < 'k'; key++) {
      JsonNode place = cli.ok("locate two.t --json id=" + key).json();
      assertThat(cli.ok("token " + key).lines()).containsExactly(place.get("token").textValue());
      long token = place.get("token").asLong();
      assertThat(ranges)
          .filteredOn(range -> holds(range, token))
          .singleElement()
          .satisfies(range -> assertThat(range.get("replicas")).isEqualTo(place.get("replicas")));
    }
    assertThat(cli.ok("status --ranges").lines()).filteredOn(l -> l.contains("% ")).hasSize(3 + 48);
  }

  @Test
  void watchRepeatsUntilNothingReadsIt() {
    StringBuilder seen = new StringBuilder();
    OutputStream twoLines =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            seen.append((char) b);
            if (b == '\n' && seen.toString().lines().count() == 2) {
              throw new IOException("Broken pipe");
            }
          }
        };
    Main.run(
        new Terminal(
            InputStream.nullInputStream(),
            twoLines,
            OutputStream.nullOutputStream(),
            cli.environment(),
            ""),
        "status",
        "--watch",
        "--json");
    assertThat(seen.toString().lines().limit(2)).hasSize(2).allMatch(l -> l.contains("\"epoch\""));
  }

  @Test
  void aClusterIsFoundedOnceAndALostNodeMakesItUnhealthy(@TempDir Path dir) throws Exception {
    try (EmbeddedCluster pair = EmbeddedCluster.startUnfounded(dir, 2)) {
      Cli first = Cli.of(pair.addresses().get(0));
      first.run("status").failed(1, "cluster init");
      JsonNode founded = first.ok("cluster init --json", pair.addresses().get(1)).json();
      assertThat(founded.get("created").asBoolean()).isTrue();
      assertThat(first.ok("cluster init").out()).contains("exists already", "node1, node2");

      pair.stop(2);
      eventually(
          () -> {
            Run status = first.run("status");
            assertThat(status.status()).isEqualTo(1);
            assertThat(status.out()).contains("1 of 2 nodes up", "\nUN  node1", "\nDN  node2");
          });
      assertThat(first.run("status --json").json().at("/nodes/1/rows").isNull()).isTrue();
    }
  }

  private static boolean holds(JsonNode range, long token) {
    long start = range.get("start").asLong();
    long end = range.get("end").asLong();
    return start < end ? start < token && token <= end : start < token || token <= end;
  }

  private static double sum(JsonNode json, String field) {
    return json.findValues(field).stream().mapToDouble(JsonNode::asDouble).sum();
  }
}
