package io.ringstore.cli.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringstore.cli.fixture.EmbeddedCluster;
import io.ringstore.cli.fixture.ProcessCluster;
import io.ringstore.cli.fixture.Ring;
import io.ringstore.cli.fixture.Run;
import io.ringstore.cli.process.ProcessFiles;
import io.ringstore.client.RingstoreClient;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.v1.ClusterStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The new node is a real process, and the cluster that it joins is in this JVM. */
@Timeout(120)
class BootstrapCommandTest {
  @TempDir static Path dir;
  private static EmbeddedCluster cluster;
  private static Ring ring;

  @BeforeAll
  static void start() {
    cluster = EmbeddedCluster.start(dir, 3, "vnodes=8", "dc=east", "rack=a");
    ring = new Ring(cluster.cli());
    ring.fill("3");
  }

  @AfterAll
  static void stop() throws IOException {
    process().ifPresent(ProcessHandle::destroyForcibly);
    cluster.close();
  }

  private static Optional<ProcessHandle> process() throws IOException {
    return new ProcessFiles(dir.resolve("it's new.pid"), dir.resolve("it's new.log")).process();
  }

  private static Run bootstrap(String data, int number, String options) {
    return ProcessCluster.CLI.run(
        "node bootstrap " + options,
        "--join",
        cluster.address(1),
        "--data-dir",
        dir.resolve(data),
        "--listen",
        cluster.address(number));
  }

  @Test
  void runningItAgainGoesOnFromWhereverTheNodeStands() throws Exception {
    String data = "it's new";
    assertThat(bootstrap(data, 4, "--name new --weight 2 --dry-run").succeeded().out())
        .contains("Dry run: join new");
    assertThat(dir.resolve(data + ".yaml")).doesNotExist();

    ring.cli().ok("plan throttle 1");
    bootstrap(data, 4, "--name new --weight 2 --no-wait").succeeded();
    ProcessHandle first = process().orElseThrow();
    assertThat(bootstrap(data, 4, "--no-wait").succeeded().out()).contains("new at ", "is joining");
    assertThat(process()).contains(first);

    first.destroyForcibly();
    first.onExit().get();
    Files.writeString(
        dir.resolve(data + ".yaml"), "memory: 576MiB # mine\n", StandardOpenOption.APPEND);
    ring.cli().ok("plan throttle off");
    bootstrap(data, 4, "--rack b").failed(2, "rack a");
    JsonNode node = bootstrap(data, 5, "--json").succeeded().json().at("/nodes/0");
    assertThat(Stream.of("state", "dc", "rack", "tokens").map(field -> node.get(field).asText()))
        .containsExactly("normal", "east", "a", "16");
    assertThat(dir.resolve(data + ".yaml"))
        .content()
        .contains("# mine", cluster.address(5))
        .doesNotContain(cluster.address(4));
    ring.assertWhole(3);
    bootstrap(data, 5, "").succeeded();
    bootstrap(data, 5, "--replace node2").failed(1, "member new", "empty --data-dir");

    ring.cli().ok("node decommission new --yes");
    bootstrap(data, 5, "").failed(1, "has been removed", "empty it");
  }

  @Test
  void aCoordinatorJoinsServesAndLeavesWithNoData() throws Exception {
    String options = "--name front --role coordinator";
    assertThat(bootstrap("front", 7, options + " --dry-run").succeeded().out())
        .contains("No data moves");
    try {
      assertThat(bootstrap("front", 7, options).succeeded().out())
          .contains("is normal, as a coordinator");
      bootstrap("front", 7, "--role storage").failed(2, "role coordinator");

      JsonNode status =
          ProcessCluster.CLI
              .ok("status --json --via-proxy --affinity-key me --host", cluster.address(7))
              .json();
      assertThat(status.get("view_of").asText()).isEqualTo("front");
      assertThat(
              Stream.of("role", "state", "voter", "tokens", "rows")
                  .map(field -> status.at("/nodes/3/" + field).asText()))
          .containsExactly("coordinator", "normal", "true", "0", "0");

      ring.cli().ok("node decommission front --yes");
      ring.assertWhole(3);
    } finally {
      new ProcessFiles(dir.resolve("front.pid"), dir.resolve("front.log"))
          .process()
          .ifPresent(ProcessHandle::destroyForcibly);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "6, --name node2, 1, another --name",
    "2, --name other, 1, another --name or --listen",
    "6, --replace node2, 1, node2 is up",
    "6, --replace node9, 2, no node",
    "6, --weight 0, 2, --weight",
    "6, --role coordinator --weight 2, 2, holds none",
    "6, --role witness, 2, storage or coordinator",
    "6, --weight 2 --set vnodes=4, 2, give one",
    "6, --set vnode=4, 2, did you mean vnodes",
    "6, --set data_dir=x, 2, data_dir"
  })
  void aRefusalLeavesNoFileBehind(int number, String options, int status, String cause) {
    bootstrap("refused", number, options).failed(status, cause);
    assertThat(dir).isDirectoryNotContaining("glob:**/refused*");
  }

  @Test
  void theHostIsChecked() throws Exception {
    Files.writeString(Files.createDirectory(dir.resolve("used")).resolve("notes"), "mine");
    bootstrap("used", 6, "").failed(1, "neither empty");
    bootstrap("inner", 6, "--config " + dir.resolve("inner/node.yaml"))
        .failed(2, "must stay empty");
    bootstrap("busy", 6, "--set http_listen=" + cluster.address(2)).failed(1, "cannot listen");
    ProcessCluster.CLI
        .run(
            "node bootstrap --join",
            cluster.address(7),
            "--listen",
            cluster.address(6),
            "--data-dir",
            dir.resolve("far"))
        .failed(1, "cannot reach");
  }

  @Test
  void aWrongClockAndASmallDiskAreRefused() {
    NodeConfig config =
        NodeConfig.load(
            null,
            Map.of(),
            List.of("name=n", "dc=east", "listen=" + cluster.address(6), "data_dir=" + dir));
    try (RingstoreClient client =
        RingstoreClient.builder().contactPoints(cluster.addresses()).build()) {
      Map.of(60, "ahead of", -60, "behind")
          .forEach(
              (seconds, word) -> {
                Survey skewed =
                    Survey.take(
                        client, Clock.offset(Clock.systemUTC(), Duration.ofSeconds(seconds)));
                assertThatThrownBy(
                        () -> new HostChecks(skewed, new JoinOptions()).requireFitHost(config))
                    .hasMessageContaining(word);
              });
      ClusterStatus.Builder huge = Survey.take(client, Clock.systemUTC()).status().toBuilder();
      huge.getNodesBuilderList().forEach(node -> node.getLoadBuilder().setBytes(1L << 60));
      assertThatThrownBy(
              () ->
                  new HostChecks(new Survey(huge.build(), 0), new JoinOptions())
                      .requireWelcome(config))
          .hasMessageContaining("make room");
    }
  }
}
