package io.ringstore.cli.backup;

import static io.ringstore.cli.fixture.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import com.google.protobuf.ByteString;
import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.EmbeddedCluster;
import io.ringstore.cli.fixture.Ring;
import io.ringstore.cli.fixture.Run;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.transfer.RandomRows;
import io.ringstore.client.RingstoreClient;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.storage.Count;
import io.ringstore.v1.BackupManifest;
import io.ringstore.v1.BackupManifest.Coverage;
import io.ringstore.v1.BackupManifest.Entry;
import io.ringstore.v1.BeginRestoreRequest;
import io.ringstore.v1.CellTime;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Projection;
import io.ringstore.v1.Put;
import io.ringstore.v1.ScanRequest;
import io.ringstore.v1.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Three real nodes with no hints and no background repair, so that replicas stay as they are left.
 */
@Timeout(180)
class BackupTest {
  @TempDir static Path root;
  private static EmbeddedCluster cluster;
  private static Cli cli;
  private static RingstoreClient client;

  @TempDir Path dir;

  @BeforeAll
  static void start() {
    cluster = EmbeddedCluster.start(root, 3, "vnodes=8", "max_hints=0", "repair_interval=1d");
    cli = cluster.cli();
    client = RingstoreClient.builder().contactPoints(cluster.addresses()).build();
    cli.ok("keyspace create k --rf 3");
  }

  @AfterAll
  static void stop() {
    client.close();
    cluster.close();
  }

  @Test
  void aBackupUnderLoadOnThreeNodesRestoresOntoFive(@TempDir Path otherRoot) throws Exception {
    cli.ok("keyspace create shop --rf 3");
    fillWithEveryType("shop.every");
    cli.ok("table create shop.counters --partition-key id:text --column n:bigint --linearizable");
    cli.ok("add shop.counters id=a n=41 --request-id first");
    cli.ok("table create shop.busy --partition-key id:int");
    AtomicInteger acknowledged = new AtomicInteger();
    AtomicBoolean stop = new AtomicBoolean();
    CompletableFuture<?> load =
        CompletableFuture.runAsync(
            () -> {
              for (; !stop.get(); acknowledged.incrementAndGet()) {
                Value id = Value.newBuilder().setIntValue(acknowledged.get()).build();
                client.mutate(
                    put("shop.busy", id, Put.newBuilder()).setConsistency(Consistency.ONE).build());
              }
            },
            task -> new Thread(task).start());
    eventually(() -> assertThat(acknowledged.get()).isGreaterThan(20));
    int before = acknowledged.get();
    Run created = cli.run("backup create --json --keyspace shop", dir);
    stop.set(true);
    load.join();
    assertThat(created.succeeded().json().get("coverage").asText()).isEqualTo("every-write");

    try (EmbeddedCluster five = EmbeddedCluster.start(otherRoot, 5, "vnodes=8");
        RingstoreClient restored =
            RingstoreClient.builder().contactPoints(five.addresses()).build()) {
      five.cli().ok("backup restore", dir);

      assertSameRows(restored, "shop.every");
      assertSameRows(restored, "shop.counters");
      assertThat(five.cli().ok("export shop.busy").column("id"))
          .containsAll(IntStream.range(0, before).mapToObj(Integer::toString).toList());
      assertThat(five.cli().ok("table list shop").out()).isEqualTo(cli.ok("table list shop").out());
      JsonNode status = five.cli().ok("status --json").json();
      assertThat(status.findValuesAsText("tombstones")).containsOnly("0");
      assertThat(new Ring(five.cli()).copies()).isEqualTo(3 * created.json().get("rows").asLong());
      five.cli().ok("add shop.counters id=a n=1");
      assertThat(five.cli().ok("get shop.counters id=a --json").column("n")).containsExactly("42");
    }
  }

  @Test
  void aRestoreUndoesADeleteBesideTheTableOrInItsPlace() throws Exception {
    create("k.orders", "1,a", "2,b");
    Path backup = dir.resolve("new/backup");
    cli.ok("backup create --table k.orders", backup);
    cli.ok("delete k.orders id=1");
    cli.ok("put k.orders id=3 v=c");

    cli.ok("backup restore --table k.orders --as k.monday", backup);
    assertThat(values("k.monday")).containsExactlyInAnyOrder("a", "b");
    cli.run("backup restore", backup).failed(2, "replace all rows of k.orders", "--yes");
    assertThat(values("k.orders")).containsExactlyInAnyOrder("b", "c");
    cli.ok("backup restore --yes", backup);
    assertThat(values("k.orders")).containsExactlyInAnyOrder("a", "b");

    cli.run("backup create", backup).failed(2, "holds something already");
    try (Stream<Path> files = Files.walk(backup)) {
      for (Path file : files.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
            .endsWith("------");
      }
    }
  }

  @Test
  void aWriteThatOneReplicaHasIsBackedUpOrTheBackupIsRefused() throws Exception {
    create("k.lonely", "1,everywhere");
    cluster.stop(1);
    cluster.stop(2);
    Cli.of(cluster.address(3)).ok("put k.lonely id=2 v=alone --consistency one");
    cluster.startNode(1);
    cluster.startNode(2);
    cluster.stop(3);
    new Ring(cli).await("UN node1, UN node2, DN node3");

    cli.run("backup create --table k.lonely", dir).failed(1, "node3 is down", "--accept-quorum");
    assertThat(dir).isEmptyDirectory();
    cli.ok("backup create --table k.lonely --accept-quorum", dir.resolve("less"));
    JsonNode less = cli.ok("backup verify --json", dir.resolve("less")).json();
    assertThat(less.get("coverage").asText()).isEqualTo("quorum-writes");
    assertThat(less.get("rows").asInt()).isEqualTo(1);

    cluster.startNode(3);
    new Ring(cli).await("UN node1, UN node2, UN node3");
    cli.ok("backup create --table k.lonely", dir.resolve("all"));
    cli.ok("backup restore --yes", dir.resolve("all"));
    assertThat(values("k.lonely")).containsExactlyInAnyOrder("everywhere", "alone");
  }

  @Test
  void aBackupGoesOnWhenItsNodeStops() throws Exception {
    createWithSeveralBlocks("k.big");

    BackupManifest manifest = backUp("k.big", () -> cluster.stop(1));
    cluster.startNode(1);
    new Ring(cli).await("UN node1, UN node2, UN node3");

    assertThat(manifest.getCoverage()).isEqualTo(Coverage.EVERY_WRITE);
    assertThat(cli.ok("backup verify --json", dir).json().get("rows").asInt()).isEqualTo(3);
  }

  @Test
  void aBackupGoesOnWhenAPlanEnds() throws Exception {
    cli.ok("keyspace create growing --rf 2");
    createWithSeveralBlocks("growing.t");
    cli.ok("plan throttle 1");
    cli.ok("keyspace alter growing --rf 3 --no-wait");

    BackupManifest manifest =
        backUp(
            "growing.t",
            () -> {
              assertThat(metadata().state().hasPlan()).isTrue();
              cli.ok("plan throttle 0");
              eventually(() -> assertThat(metadata().state().hasPlan()).isFalse());
            });

    assertThat(manifest.getCoverage()).isEqualTo(Coverage.EVERY_WRITE);
    assertThat(manifest.getTables(0).getRows()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "added, table alter k.added --add w:int, 3, 1",
    "dropped, table alter k.dropped --drop v --yes, 3, 0",
    "truncated, table truncate k.truncated --yes, 0, 1"
  })
  void aSchemaChangeMidwayLeavesATableAsItWasBeforeOrAfter(
      String name, String change, int rows, int columns) throws Exception {
    String table = "k." + name;
    createWithSeveralBlocks(table);

    Entry entry =
        backUp(
                table,
                () -> {
                  cli.ok(change);
                  for (int id = 0; id < 3 && name.equals("added"); id++) {
                    cli.ok("put k.added w=1 id=" + id);
                  }
                })
            .getTables(0);

    assertThat(entry.getRows()).isEqualTo(rows);
    assertThat(entry.getTable().getColumnsCount()).isEqualTo(columns);
    cli.ok("backup verify", dir);
  }

  @Test
  void aRestoreThatStopsHalfWayChangesNothingAndIsClearedAway() throws Exception {
    createWithSeveralBlocks("k.half");
    cli.ok("backup create --table k.half", dir);
    cli.ok("delete k.half id=0");
    String tables = cli.ok("table list --json").out();
    StoredBackup backup = StoredBackup.open(dir);
    BeginRestoreRequest request =
        new RestoreOptions().request(backup.manifest(), "", metadata().cluster());

    // Never closed while it matters, like one whose process was killed.
    try (var killed = new Restore(client.backup(), retries(), request)) {
      assertThatThrownBy(
              () ->
                  killed.load(
                      backup,
                      backup.manifest().getTablesList(),
                      1,
                      rows -> {
                        throw new CommandException("killed");
                      }))
          .hasMessage("killed");
      int hidden = metadata().state().getRestores(0).getId();
      assertThat(cluster.node(1).member().orElseThrow().store().ledger(hidden).count(Count.ROWS))
          .isPositive();
      assertThat(cli.ok("table list --json").out()).isEqualTo(tables);
      assertThat(values("k.half")).hasSize(2);

      cli.ok("backup restore --yes", dir);

      assertThat(values("k.half")).hasSize(3);
      assertThat(metadata().state().getRestoresList()).isEmpty();
      eventually(
          () ->
              assertThat(
                      cluster
                          .node(1)
                          .member()
                          .orElseThrow()
                          .store()
                          .ledger(hidden)
                          .count(Count.ROWS))
                  .isZero());
      assertThatThrownBy(killed::finish).hasMessageContaining("abandoned");
    }
  }

  @Test
  void aRowAtTheLimitIsRestored() {
    cli.ok("keyspace create single --rf 1");
    cli.ok("table create single.t --partition-key id:int --column a:blob --column b:blob");
    Value id = Value.newBuilder().setIntValue(1).build();
    Value half =
        Value.newBuilder()
            .setBlobValue(ByteString.copyFrom(new byte[Limits.VALUE_BYTES - 64]))
            .build();
    client.mutate(
        put("single.t", id, Put.newBuilder().putColumns("a", half).putColumns("b", half)).build());

    cli.ok("backup create --keyspace single", dir);
    cli.ok("backup restore --yes", dir);

    assertThat(scan(client, "single.t").get(0).getValuesList().equals(List.of(id, half, half)))
        .isTrue();
    cli.ok("table drop single.t --yes");
  }

  @Test
  void aBackupOfTheFirstFormatRestoresOnceItIsMadeToFit() throws Exception {
    Path first = StoredBackupTest.copyOfFirstFormat(dir);

    cli.run("backup restore", first).failed(2, "no data centre 'east'", "--rf");
    cli.run("backup restore --rf 2", first).failed(2, "bank.accounts has its home", "--home-dc");
    assertThat(metadata().findKeyspace("bank")).isNull();
    cli.ok("backup restore --rf 2 --home-dc dc1", first);

    assertThat(cli.ok("get bank.accounts id=ann --json").column("balance")).containsExactly("12.5");
    assertThat(cli.ok("export bank.events").column("note")).containsExactly("second", "first");
  }

  @Test
  void aDamagedBackupChangesNothing() throws Exception {
    Path first = StoredBackupTest.copyOfFirstFormat(dir);
    Files.delete(first.resolve("0002-bank.events.rows"));
    long epoch = metadata().epoch();
    String one = "backup restore --table bank.accounts --as k.saved --home-dc dc1";

    cli.run("backup restore --yes --rf 1 --home-dc dc1", first).failed(1, "0002-bank.events.rows");
    cli.run(one, first).failed(1, "0002-bank.events.rows");
    assertThat(metadata().epoch()).isEqualTo(epoch);

    cli.ok(one + " --ignore-other-tables", first);
  }

  private static Metadata metadata() {
    return cluster.node(1).member().orElseThrow().membership().metadata();
  }

  private static Retries retries() {
    return new Retries(Duration.ofMinutes(1), note -> {});
  }

  /** {@code midway} runs once, after the first block. */
  private BackupManifest backUp(String table, ThrowingCallable midway) throws IOException {
    AtomicBoolean first = new AtomicBoolean(true);
    LongConsumer onRows =
        rows -> {
          if (first.getAndSet(false)) {
            assertThatCode(midway).doesNotThrowAnyException();
          }
        };
    Retries retries = retries();
    Gatherer gatherer = new Gatherer(client.backup(), table, false, retries, note -> {});
    return new Backup(client.backup(), gatherer, retries, 1, onRows, note -> {}).takeInto(dir);
  }

  private static void create(String table, String... rows) {
    cli.ok("table create --partition-key id:int --column v:text", table);
    cli.withInput("id,v\n" + String.join("\n", rows)).ok("import --consistency all", table, "-");
  }

  private static void createWithSeveralBlocks(String table) {
    String text = "x".repeat(Limits.PAGE_BYTES * 2 / 3);
    create(table, "0," + text, "1," + text, "2," + text);
  }

  private static List<String> values(String table) {
    return cli.ok("export", table).column("v");
  }

  private static MutateRequest.Builder put(String table, Value id, Put.Builder put) {
    return MutateRequest.newBuilder()
        .setTable(table)
        .addPartitionKey(id)
        .addOperations(Operation.newBuilder().setPut(put));
  }

  /** Each row is made of two writes with different times and TTLs, and some are then deleted. */
  private static void fillWithEveryType(String name) {
    String columns =
        String.join(" --column ", RandomRows.everyType().subList(1, RandomRows.everyType().size()));
    cli.ok(
        "table create --partition-key id:bigint --clustering-key at:decimal:desc --column gone:int --column "
            + columns,
        name);
    cli.ok("table alter --drop gone --yes", name);
    TableSchema table = metadata().table(name);
    RandomRows random = new RandomRows(7);
    List<CompletableFuture<?>> writes = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      List<Value> first = random.row(table).getValuesList();
      List<Value> second = random.row(table).getValuesList();
      Put.Builder put =
          Put.newBuilder().addClusteringKey(first.get(1)).setTtlSeconds(i % 2 * 9_000L);
      Put.Builder more = put.clone().setTtlSeconds(5_000);
      for (ColumnSchema column : table.columns().subList(2, first.size())) {
        put.putColumns(column.name(), first.get(column.position()));
        Value value = second.get(column.position());
        if (value.hasSetValue() || value.hasMapValue()) {
          more.putAddElements(column.name(), value);
        }
      }
      Value id = Value.newBuilder().setIntValue(i).build();
      writes.add(client.mutateAsync(put(name, id, put).setTimestampMicros(1_000L + i).build()));
      writes.add(client.mutateAsync(put(name, id, more).build()));
    }
    writes.forEach(CompletableFuture::join);
    cli.ok("delete --yes", name, "id=5");
  }

  private static List<io.ringstore.v1.Row> scan(RingstoreClient from, String table) {
    ScanRequest scan =
        ScanRequest.newBuilder()
            .setTable(table)
            .setProjection(Projection.newBuilder().setCellTimes(true))
            .build();
    return Streams.stream(from.scanPages(scan))
        .flatMap(page -> page.getRowsList().stream())
        .toList();
  }

  /** What is left of a TTL runs down, so the copy is read between two readings of the original. */
  private static void assertSameRows(RingstoreClient restored, String table) {
    var earlier = scan(client, table);
    var copy = scan(restored, table);
    var later = scan(client, table);
    assertThat(copy).isNotEmpty().hasSameSizeAs(earlier);
    for (int row = 0; row < copy.size(); row++) {
      assertThat(copy.get(row).getValuesList()).isEqualTo(earlier.get(row).getValuesList());
      for (int cell = 0; cell < copy.get(row).getCellTimesCount(); cell++) {
        CellTime time = copy.get(row).getCellTimes(cell);
        CellTime original = earlier.get(row).getCellTimes(cell);
        assertThat(time.getWriteTimeMicros()).isEqualTo(original.getWriteTimeMicros());
        assertThat(time.getTtlSeconds())
            .isBetween(later.get(row).getCellTimes(cell).getTtlSeconds(), original.getTtlSeconds());
      }
    }
  }
}
