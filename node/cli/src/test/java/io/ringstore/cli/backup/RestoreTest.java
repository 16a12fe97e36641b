package io.ringstore.cli.backup;

import static io.ringstore.cli.fixture.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import io.ringstore.cli.fixture.EmbeddedCluster;
import io.ringstore.cli.fixture.Ring;
import io.ringstore.cli.fixture.Run;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.client.RingstoreClient;
import io.ringstore.model.failure.Limits;
import io.ringstore.storage.Count;
import io.ringstore.v1.BeginRestoreRequest;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Put;
import io.ringstore.v1.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestoreTest extends BackupFixture {
  @Test
  void aBackupUnderLoadOnThreeNodesRestoresOntoFive(@TempDir Path otherRoot) throws Exception {
    cli.ok("keyspace create shop --rf 3");
    TypedRows.fillWithEveryType(this, "shop.every");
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
                    TypedRows.put("shop.busy", id, Put.newBuilder())
                        .setConsistency(Consistency.ONE)
                        .build());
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

      TypedRows.assertSame(client, restored, "shop.every");
      TypedRows.assertSame(client, restored, "shop.counters");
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
        TypedRows.put("single.t", id, Put.newBuilder().putColumns("a", half).putColumns("b", half))
            .build());

    cli.ok("backup create --keyspace single", dir);
    cli.ok("backup restore --yes", dir);

    assertThat(
            TypedRows.scan(client, "single.t")
                .get(0)
                .getValuesList()
                .equals(List.of(id, half, half)))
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
}
