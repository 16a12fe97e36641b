package io.ringstore.cli;

import static io.ringstore.cli.fixture.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.checker.Action;
import io.ringstore.checker.Change;
import io.ringstore.checker.CheckedTable;
import io.ringstore.cli.fixture.Callers;
import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.ProcessCluster;
import io.ringstore.cli.fixture.RecordingClient;
import io.ringstore.cli.fixture.Run;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.TableHandle;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.GetResponse;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Put;
import io.ringstore.v1.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three real processes at RF 3, and kill -9. */
class CrashTest {
  private static final int IN_FLIGHT = 256;
  private static final int MAX_WRITES = 500_000;

  /** A partition that the recorded clients never use. */
  private static final int COUNTER = -1;

  private static ProcessCluster cluster;
  private static Cli cli;

  @BeforeAll
  static void start(@TempDir Path dir) {
    cluster = ProcessCluster.up(dir, "--set vnodes=16");
    cli = cluster.cli();
    cli.ok("keyspace create k --rf 3");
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
  void oneLostNodeCostsNothingAndTwoStopQuorumWrites(@TempDir Path dir) throws Exception {
    cli.ok("table create k.places --partition-key code:text --column name:text --column n:int");
    List<String> csv = new ArrayList<>(List.of("code,name,n"));
    Random random = new Random(1);
    for (int i = 0; i < 3_000; i++) {
      csv.add("0E" + i + ",\"Zürich, \"\"gate\"\" " + random.nextInt() + "\"," + random.nextInt());
    }
    cli.ok("import k.places", Files.write(dir.resolve("places.csv"), csv));

    cluster.local("kill node1").succeeded();
    assertThat(cli.ok("export k.places --format csv").lines().stream().sorted().toList())
        .isEqualTo(csv.stream().sorted().toList());
    cli.ok("put k.places code=new n=1");
    assertThat(cli.ok("get k.places code=new --json").column("n")).containsExactly("1");
    awaitDown("node1");
    eventually(() -> assertThat(cli.run("status").out()).contains("other replicas missed"));
    for (String command : List.of("repair", "check k.places")) {
      Run incomplete = cli.run(command);
      assertThat(incomplete.status()).isEqualTo(1);
      assertThat(incomplete.out()).contains("node1", "problem(s)");
    }

    cluster.local("kill node2").succeeded();
    awaitDown("node2");
    // Until the survivor gives up on its peer, it sends the write, whose outcome is then unknown.
    cli.run("put k.places code=doubtful").failed(1, "QUORUM needs 2 of 3 replicas");
    eventually(() -> cli.run("put k.places code=doubtful").failed(1, "not applied"));
    cli.run("put k.places code=new n=2").failed(1, "needs 2 of 3", "1 is alive", "not applied");
    assertThat(cli.ok("get k.places code=new --json --consistency one").column("n"))
        .containsExactly("1");

    cluster.local("start node1 node2").succeeded();
    cli.ok("status");
    cli.ok("repair k.places");
    assertThat(cli.ok("check k.places --json").json().get("rows_read").asInt())
        .isGreaterThanOrEqualTo(3 * 3_001);
    assertThat(cli.ok("get k.places code=new --json --consistency all").column("n"))
        .containsExactly("1");
  }

  private static void awaitDown(String node) throws InterruptedException {
    eventually(
        () -> {
          Run status = cli.run("status");
          assertThat(status.out()).contains("\nDN  " + node);
          assertThat(status.status()).isEqualTo(1);
        });
  }

  @Test
  void killingEveryNodeUnderLoadLosesNoAcknowledgedWrite() throws Exception {
    cli.ok("table create k.log --partition-key id:bigint --column v:text");
    Writers writers;
    try (RingstoreClient client = cluster.connect()) {
      writers = new Writers(client);
      for (int i = 0; i < IN_FLIGHT; i++) {
        writers.writeNext();
      }
      eventually(() -> assertThat(writers.acknowledged.size()).isGreaterThan(10_000));
      cluster.local("kill node1 node2 node3").succeeded();
      assertThat(writers.next.get()).as("the load outlasted the nodes").isLessThan(MAX_WRITES);
      writers.stopped.set(true);
    }
    cluster.local("up").succeeded();

    Set<String> lost = new HashSet<>(writers.acknowledged);
    cli.ok("export k.log").lines().forEach(lost::remove);
    assertThat(lost).isEmpty();
  }

  @Test
  void aLinearizableTableKeepsOneOrderAndAnExactCountWhileANodeIsKilledAndRestarted()
      throws Exception {
    CheckedTable table = new CheckedTable("k.ordered");
    // The first client spreads its requests over the nodes, so that coordinators compete.
    try (RingstoreClient spread =
            RingstoreClient.builder()
                .contactPoints(cluster.addresses())
                .tokenAware(false)
                .timeout(ProcessCluster.PATIENCE)
                .build();
        RingstoreClient direct = cluster.connect()) {
      direct
          .schema()
          .createTable(CreateTableRequest.newBuilder().setTable(table.definition()).build());
      RecordingClient recorded = new RecordingClient(table, List.of(spread, direct));
      MutateRequest add = table.call(COUNTER, Action.Write.of(new Change.Add(0, 1))).getMutate();
      Callers adders = new Callers(64, () -> spread.mutateAsync(add));
      try (adders;
          Callers others = new Callers(6, recorded::act)) {
        adders.awaitMore(200);
        for (String step : List.of("kill node1", "start node1")) {
          cluster.local(step).succeeded();
          adders.awaitMore(300);
          others.awaitMore(50);
        }
      }

      recorded.check();
      assertThat(recorded.answers()).isGreaterThanOrEqualTo(100);
      GetResponse counter = direct.get(table.call(COUNTER, new Action.Get(0)).getGet());
      assertThat(counter.getRow().getValues(2).getIntValue()).isEqualTo(adders.calls());
    }
  }

  @Test
  void neitherAFrozenNodeNorARollingRestartFailsARequest() throws Exception {
    cli.ok("table create k.steady --partition-key id:bigint --column v:bigint");
    try (RingstoreClient client = cluster.connect()) {
      AtomicLong ids = new AtomicLong();
      TableHandle table = client.table("k.steady");
      Duration pause = Duration.ofMillis(40);
      Callers writers =
          new Callers(8, pause, () -> table.partition(ids.incrementAndGet()).put().executeAsync());
      try (writers;
          Callers readers = new Callers(8, pause, () -> table.partition(ids.get()).getAsync())) {
        writers.awaitMore(200);
        signal("STOP", "node2");
        try {
          writers.awaitMore(200);
          readers.awaitMore(200);
        } finally {
          signal("CONT", "node2");
        }
        for (String node : List.of("node1", "node2", "node3")) {
          eventually(() -> cli.ok("node ok-to-stop", node));
          cluster.local("stop", node).succeeded();
          cluster.local("start", node).succeeded();
          writers.awaitMore(100);
        }
      }
      assertThat(cli.ok("export k.steady").lines()).hasSize((int) writers.calls());
    }
  }

  private static void signal(String name, String node) throws Exception {
    assertThat(
            new ProcessBuilder("bash", "-c", "kill -" + name + " " + cluster.pid(node))
                .start()
                .waitFor())
        .isZero();
  }

  /** Each acknowledgement is noted, as the line that an export must hold, and sends a new write. */
  private static final class Writers {
    final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    final AtomicLong next = new AtomicLong();
    final AtomicBoolean stopped = new AtomicBoolean();
    private final RingstoreClient client;

    Writers(RingstoreClient client) {
      this.client = client;
    }

    void writeNext() {
      long id = next.getAndIncrement();
      if (id >= MAX_WRITES || stopped.get()) {
        return;
      }
      Put.Builder put =
          Put.newBuilder().putColumns("v", Value.newBuilder().setTextValue("v" + id).build());
      MutateRequest request =
          MutateRequest.newBuilder()
              .setTable("k.log")
              .addPartitionKey(Value.newBuilder().setIntValue(id))
              .addOperations(Operation.newBuilder().setPut(put))
              .build();
      var unused =
          client
              .mutateAsync(request)
              .thenRun(
                  () -> {
                    acknowledged.add("{\"id\":" + id + ",\"v\":\"v" + id + "\"}");
                    writeNext();
                  });
    }
  }
}
