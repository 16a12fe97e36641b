package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import io.ringstore.cluster.backup.Backups;
import io.ringstore.cluster.metadata.Mandate;
import io.ringstore.model.backup.RowBlock;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.row.Cell;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.Version;
import io.ringstore.model.schema.KeyCodec;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.v1.BeginRestoreRequest;
import io.ringstore.v1.BeginRestoreResponse;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.CreateKeyspaceRequest;
import io.ringstore.v1.GatherWritesRequest;
import io.ringstore.v1.GatherWritesResponse;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.LoadBlockRequest;
import io.ringstore.v1.ReadBlockRequest;
import io.ringstore.v1.ReadBlockResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Interleavings in which a backup could miss a write, or a restore leave something behind. */
class BackupScenariosTest extends WithOperator {
  private static final String COPY = "other.copy";

  @Test
  void onceGatheredAWriteAtOneOutlivesItsOnlyReplica() {
    writeOnlyTo(3);

    assertGathered();
    cluster.stop(3);

    assertThat(rowCount(0)).isEqualTo(1);
  }

  @Test
  void aFormerReplicaMustHandOverFirst() {
    use(4, 3, SimCluster.NO_HEALING);
    int loser = replicasOf(0)[2];
    int asked = replicasOf(0)[0];
    writeOnlyTo(loser);
    cluster.network.drop = message -> message.from() == loser && message.request().hasListDigests();
    cluster.stop(loser);
    cluster.await(operator.start(Operator.replicate(Map.of("dc1", 2))));
    cluster.await("the plan", 10, () -> !cluster.metadata().state().hasPlan());
    assertThat(gather(asked).getDownList()).containsExactly("node" + loser);

    cluster.startAll();
    cluster.timeline.runFor(Timeline.SECONDS);
    assertThat(gather(asked).getObstacle()).contains("is handing over");

    cluster.network.drop = message -> false;
    cluster.await("the handover", 600, cluster::isAtRest);
    assertGathered();
    assertThat(rowCount(0)).isEqualTo(1);
  }

  @Test
  void aGatheringDuringAPlanHoldsUntilThatEnds() {
    fill(60);
    long plan = startSlowJoin();
    assertThat(assertGathered().getPlan()).isEqualTo(plan);
    assertThat(rowCount(plan)).isEqualTo(60);

    endPlan();

    assertThat(ask(1, backups -> backups.read(reading(plan).build())).getPlanEnded()).isTrue();
    assertThat(rowCount(assertGathered().getPlan())).isEqualTo(60);
  }

  @Test
  void aPlanMovesAHiddenTableLikeAny() {
    fill(60);
    List<ByteString> blocks = blocks(0);
    BeginRestoreResponse begun = begin(SimCluster.TABLE);
    load(begun, blocks.get(0));
    startSlowJoin();
    load(begun, blocks.get(0));
    endPlan();

    cluster.change(Command.newBuilder().setFinishRestore(begun.getRestore()));

    assertThat(cluster.table().id()).isEqualTo(begun.getTableIds(0));
    assertHolds(60, 3);
  }

  @Test
  void aBlockThatIsDelayedPastTheFinishRevivesNothing() {
    fill(1);
    ByteString block = blocks(0).get(0);
    BeginRestoreResponse begun = begin(SimCluster.TABLE);
    cluster.network.hold = message -> message.to() == 3 && message.request().hasCopy();
    load(begun, block);
    cluster.change(Command.newBuilder().setFinishRestore(begun.getRestore()));

    cluster.network.release();
    cluster.timeline.runFor(Timeline.SECONDS);

    assertThat(cluster.network.releasedVerdicts).containsOnly(Verdict.STALE);
    assertThatThrownBy(() -> load(begun, block)).hasMessageContaining("abandoned");
  }

  @Test
  void aRestoreThatIsNotRenewedIsCleanedUp() {
    use(1, 1, SimCluster.NO_HEALING);
    fill(5);
    BeginRestoreResponse begun = begin(COPY);
    load(begun, blocks(0).get(0));
    int id = begun.getTableIds(0);
    assertThat(cluster.metadata().findTable(COPY)).isNull();
    assertThat(cluster.metadata().tablesIn("other")).isEmpty();

    cluster.timeline.runFor(240 * Timeline.SECONDS);
    cluster.change(Command.newBuilder().setRenewRestore(begun.getRestore()));
    cluster.timeline.runFor(240 * Timeline.SECONDS);
    assertThat(cluster.node(1).stored(KeySpan.ofTable(id))).hasSize(5);
    cluster.timeline.runFor(120 * Timeline.SECONDS);

    assertThat(cluster.node(1).stored(KeySpan.ofTable(id))).isEmpty();
    assertThat(cluster.metadata().findKeyspace("other")).isNull();
    assertThatThrownBy(
            () -> cluster.change(Command.newBuilder().setFinishRestore(begun.getRestore())))
        .hasMessageContaining("abandoned");
  }

  @Test
  void aTableThatAppearsMeanwhileIsNotReplaced() {
    BeginRestoreResponse begun = begin(COPY);
    Command.Builder create = Calls.createTable();
    create.getCreateTableBuilder().getTableBuilder().setName(COPY);
    cluster.change(create);

    assertThatThrownBy(
            () -> cluster.change(Command.newBuilder().setFinishRestore(begun.getRestore())))
        .hasMessageContaining("not told to replace");
  }

  @Test
  void aNodeRefusesRowsThatAreMalformedOrFromTheFuture() {
    BeginRestoreResponse begun = begin(COPY);
    KeyCodec keys = cluster.table().keys();
    Key key = keys.row(keys.partition(List.of(Calls.number(0))), List.of(Calls.number(0)));
    long later = cluster.node(1).process.node.clock().now() + 60_000_000;
    Cell cell = Cell.of(Cell.LIVENESS, null, new Version(later, 0, later, 0), ByteString.EMPTY);
    ByteString block = RowBlock.encode(List.of(KeyedRow.of(key, Row.of(null, List.of(cell)))));

    assertThatThrownBy(() -> load(begun, block)).hasMessageContaining("fix its clocks");
    assertThatThrownBy(() -> load(begun, block.substring(1))).hasMessageContaining("is no row of");
    assertThat(cluster.node(1).stored(KeySpan.ofTable(begun.getTableIds(0)))).isEmpty();
  }

  @Test
  void aBlockNeedsAQuorum() {
    fill(1);
    ByteString block = blocks(0).get(0);
    BeginRestoreResponse begun = begin(COPY);
    cluster.stop(3);
    load(begun, block);
    cluster.stop(2);

    assertThatThrownBy(() -> load(begun, block))
        .hasMessageContaining("node2 is down; node3 is down");
  }

  private void writeOnlyTo(int replica) {
    cluster.network.drop = message -> message.request().hasWrite();
    cluster.write(replica, Calls.put(0, 0, 0).setConsistency(Consistency.ONE));
  }

  private long startSlowJoin() {
    cluster.await(operator.ask(plans -> plans.throttle(1)));
    operator.join("dc1", 0);
    cluster.await("the plan", 10, () -> cluster.metadata().state().hasPlan());
    cluster.timeline.runFor(Timeline.SECONDS);
    return cluster.metadata().state().getPlan().getId();
  }

  private void endPlan() {
    assertThat(cluster.metadata().state().hasPlan()).isTrue();
    cluster.await(operator.ask(plans -> plans.throttle(0)));
    cluster.awaitRest();
  }

  private <T> T ask(int node, Function<Backups, CompletableFuture<T>> request) {
    return cluster.await(cluster.node(node).process.node.backups(request));
  }

  private GatherWritesResponse gather(int node) {
    return ask(node, backups -> backups.gather(GatherWritesRequest.getDefaultInstance()));
  }

  @CanIgnoreReturnValue
  private GatherWritesResponse assertGathered() {
    GatherWritesResponse response = gather(1);
    assertThat(response.getObstacle()).isEmpty();
    assertThat(response.getDownList()).isEmpty();
    return response;
  }

  private ReadBlockRequest.Builder reading(long plan) {
    return ReadBlockRequest.newBuilder().setTable(cluster.table().definition()).setPlan(plan);
  }

  private List<ByteString> blocks(long plan) {
    List<ByteString> blocks = new ArrayList<>();
    ReadBlockRequest.Builder request = reading(plan);
    do {
      ReadBlockResponse.Block block = ask(1, backups -> backups.read(request.build())).getBlock();
      blocks.add(block.getRows());
      request.setPageToken(block.getNextPageToken());
    } while (!request.getPageToken().isEmpty());
    return blocks;
  }

  private int rowCount(long plan) {
    return blocks(plan).stream()
        .mapToInt(block -> RowBlock.decode(cluster.table(), block).size())
        .sum();
  }

  private BeginRestoreResponse begin(String name) {
    Keyspace keyspace =
        cluster.metadata().keyspace("sim").toBuilder()
            .setName(TableSchema.keyspaceOf(name))
            .build();
    BeginRestoreRequest request =
        BeginRestoreRequest.newBuilder()
            .addKeyspaces(CreateKeyspaceRequest.newBuilder().setKeyspace(keyspace))
            .addTables(cluster.table().definition().toBuilder().setName(name))
            .addReplace(SimCluster.TABLE)
            .build();
    return ask(1, backups -> backups.begin(Mandate.OWN, request));
  }

  private void load(BeginRestoreResponse begun, ByteString block) {
    LoadBlockRequest request =
        LoadBlockRequest.newBuilder().setTableId(begun.getTableIds(0)).setRows(block).build();
    var unused = ask(1, backups -> backups.load(request));
  }
}
