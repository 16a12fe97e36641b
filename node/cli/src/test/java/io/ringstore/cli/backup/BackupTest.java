package io.ringstore.cli.backup;

import static io.ringstore.cli.fixture.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.Ring;
import io.ringstore.v1.BackupManifest;
import io.ringstore.v1.BackupManifest.Coverage;
import io.ringstore.v1.BackupManifest.Entry;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Taking a backup while the cluster changes. */
class BackupTest extends BackupFixture {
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
}
