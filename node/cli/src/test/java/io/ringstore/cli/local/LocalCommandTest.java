package io.ringstore.cli.local;

import static io.ringstore.cli.fixture.ProcessCluster.CLI;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringstore.cli.fixture.ProcessCluster;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalCommandTest {
  @TempDir Path dir;

  @Test
  void downAndUpBringBackTheSameDataAndSettings() throws Exception {
    Path home = dir.resolve("with space");
    try (ProcessCluster cluster = ProcessCluster.up(home, "--nodes 2 --racks 2 --set vnodes=8")) {
      cluster.cli().ok("keyspace create k --rf 2");
      cluster.cli().ok("table create k.t --partition-key id:int");
      cluster.cli().ok("put k.t id=1");
      long pid = cluster.pid("node1");
      cluster.local("up").succeeded();
      assertThat(cluster.pid("node1")).isEqualTo(pid);
      cluster.local("stop node3").failed(2, "node1, node2");

      assertThat(cluster.local("down").succeeded().out()).contains("node1, node2");
      assertThat(home.resolve("node1/pid")).doesNotExist();
      cluster.local("up --nodes 3").failed(2, "--nodes 2 --racks 2");
      cluster.local("up").succeeded();

      cluster.cli().ok("get k.t id=1 --consistency all");
      JsonNode status = cluster.cli().ok("status --json").json();
      assertThat(status.findValuesAsText("rack")).containsExactly("rack1", "rack2");
      assertThat(ProcessHandle.of(cluster.pid("node2")).orElseThrow().info().commandLine())
          .hasValueSatisfying(line -> assertThat(line).contains("vnodes=8", "-Xmx"));
      cluster.local("destroy").failed(2, "--yes");
    }
    assertThat(home).doesNotExist();
  }

  @Test
  void aNodeThatDiesOnStartIsExplainedAndLeavesTheShapeOpen() {
    failToStart("--nodes 2");
    assertThat(dir.resolve("node2/log")).exists();
    assertThat(dir.resolve("node2/pid")).doesNotExist();
    failToStart("--nodes 1");
    assertThat(dir.resolve("node2")).doesNotExist();
  }

  @Test
  void aRecycledProcessIdIsLeftAlone() throws Exception {
    failToStart("--nodes 1");
    Process bystander = new ProcessBuilder("sleep", "60").start();
    try {
      for (String command : new String[] {"stop node1", "kill node1", "down", "destroy --yes"}) {
        Files.writeString(dir.resolve("node1/pid"), bystander.pid() + "\n");
        CLI.ok("local " + command, "--dir", dir);
        assertThat(bystander.isAlive()).as("after %s", command).isTrue();
      }
    } finally {
      bystander.destroyForcibly();
    }
  }

  @Test
  void destroyDeletesOnlyWhatLocalMade() throws Exception {
    Path notes = Files.writeString(dir.resolve("notes"), "mine");
    failToStart("--nodes 2");
    Path saved = Files.writeString(dir.resolve("node1/saved"), "mine");
    Files.createDirectories(dir.resolve("node2/data"));
    Files.createSymbolicLink(dir.resolve("node2/data/link"), dir);

    CLI.ok("local destroy --yes --dir", dir);
    try (var left = Files.walk(dir)) {
      assertThat(left).containsExactlyInAnyOrder(dir, notes, saved.getParent(), saved);
    }
  }

  @Test
  void filesOfAnotherOwnerAreNeitherAdoptedNorDestroyed() throws Exception {
    Path data = Files.createDirectories(dir.resolve("node1/data"));
    CLI.run("local up --base-port 0 --dir", dir).failed(2, "did not make");
    assertThat(CLI.ok("local destroy --yes --dir", dir).out()).contains("no local cluster");
    assertThat(data).exists();
  }

  @Test
  void aTakenPortIsNamedBeforeAnythingStarts() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = taken.getLocalPort();
      CLI.run("local up --nodes 1 --base-port " + port, "--dir", dir)
          .failed(1, ":" + port, "--base-port");
    }
    assertThat(dir).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "up --base-port 0 --nodes 0, --nodes",
    "up --base-port 0 --racks 4, --racks",
    "up --base-port 70000, --base-port",
    "up --base-port 0 --set vnode=4, did you mean vnodes",
    "up --base-port 0 --set data_dir=x, --dir",
    "start node1, local up",
    "add, local up",
    "add --nodes 2 --replace node1, --replace"
  })
  void badOptionsLeaveNothingBehind(String command, String advice) {
    CLI.run("local " + command, "--dir", dir.resolve("new")).failed(2, advice);
    assertThat(dir).isEmptyDirectory();
  }

  /** Leaves a remembered cluster with no process, without the cost of starting one. */
  private void failToStart(String options) {
    CLI.withVariable("RINGSTORE_JAVA_OPTS", "-XX:+NoSuchFlag")
        .run("local up --base-port 0 " + options, "--dir", dir)
        .failed(1, "while starting", "NoSuchFlag", "log");
  }
}
