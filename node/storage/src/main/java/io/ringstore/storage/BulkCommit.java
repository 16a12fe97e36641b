package io.ringstore.storage;

import io.ringstore.storage.engine.Batch;
import io.ringstore.storage.engine.Engine;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Commits any number of changes in batches of bounded size. No other commit may be under way. */
final class BulkCommit {
  private static final int BATCH_BYTES = 4 << 20;

  private final Engine engine;
  private final Ledgers ledgers;
  private final List<Delta> deltas = new ArrayList<>();
  private Batch batch = new Batch();
  private long bytes;

  BulkCommit(Engine engine, Ledgers ledgers) {
    this.engine = engine;
    this.ledgers = ledgers;
  }

  /** {@code value} is null to delete the entry. */
  void add(byte[] key, byte @Nullable [] value, Delta delta) {
    if (value == null) {
      batch.delete(key);
    } else {
      batch.put(key, value);
    }
    deltas.add(delta);
    bytes += key.length + (value == null ? 0L : value.length);
    if (bytes >= BATCH_BYTES) {
      flush();
    }
  }

  void flush() {
    if (deltas.isEmpty()) {
      return;
    }
    ledgers.commit(engine, batch, deltas);
    batch = new Batch();
    deltas.clear();
    bytes = 0;
    if (ledgers.needsCheckpoint()) {
      ledgers.checkpointSome(engine);
    }
  }
}
