package io.ringstore.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.storage.engine.Batch;
import io.ringstore.storage.engine.Engine;
import io.ringstore.storage.engine.RocksEngine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointTest {
  private static final int TABLES = 40;

  private final Random random = new Random(1);
  private final Metadata metadata = withTokens(200);

  @Test
  void aCrashBetweenAnyTwoStepsLosesNoDeltaAndCountsNoneTwice(@TempDir Path directory) {
    try (Engine engine = RocksEngine.open(directory, TestStore.SIZES)) {
      Ledgers ledgers = Ledgers.load(engine, () -> metadata);
      for (int round = 0; round < 3; round++) {
        commit(engine, ledgers, 10_000);
        int steps = 0;
        do {
          ledgers.checkpointSome(engine);
          commit(engine, ledgers, 200);
          assertThat(contents(Ledgers.load(engine, () -> metadata))).isEqualTo(contents(ledgers));
          steps++;
        } while (ledgers.needsCheckpoint());
        assertThat(steps).as("steps of one checkpoint").isGreaterThan(2);
        assertThat(journalRecords(engine)).as("only those from since it began").isEqualTo(steps);

        // The next round follows a crash: in the middle of a checkpoint, or with an empty journal.
        if (round == 0) {
          ledgers.checkpointSome(engine);
        } else {
          ledgers.checkpoint(engine, new Batch());
        }
        ledgers = Ledgers.load(engine, () -> metadata);
      }
    }
  }

  private void commit(Engine engine, Ledgers ledgers, int count) {
    List<Delta> deltas = new ArrayList<>();
    while (deltas.size() < count) {
      Delta delta = new Delta(1 + random.nextInt(TABLES), random.nextLong());
      delta.digest = random.nextLong();
      delta.setBytes(random.nextInt(1_000));
      deltas.add(delta);
    }
    ledgers.commit(engine, new Batch(), deltas);
  }

  private List<Object> contents(Ledgers ledgers) {
    return ledgers.tables().stream()
        .map(ledgers::of)
        .<Object>flatMap(
            ledger ->
                IntStream.range(0, metadata.ranges().size())
                    .mapToObj(range -> ledger.copyOf(range).toRecord()))
        .toList();
  }

  private static int journalRecords(Engine engine) {
    List<byte[]> keys = new ArrayList<>();
    try (Engine.View view = engine.view()) {
      Records.forEach(view, Records.JOURNAL, (key, value) -> keys.add(key));
    }
    return keys.size();
  }

  private Metadata withTokens(int count) {
    ClusterState.Builder state = Requests.METADATA.state().toBuilder();
    state
        .getClusterBuilder()
        .getMembersBuilder(0)
        .clearTokens()
        .addAllTokens(random.longs(count).sorted().boxed().toList());
    return Metadata.of(state.build());
  }
}
