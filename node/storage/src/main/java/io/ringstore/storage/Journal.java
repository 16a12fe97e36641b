package io.ringstore.storage;

import com.google.common.primitives.Longs;
import io.ringstore.storage.engine.Batch;
import io.ringstore.storage.engine.Engine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * What each commit added to the tallies, as numbered records. Writers may {@link #append} at once;
 * the other changes are made between turns.
 */
final class Journal {
  private final AtomicLong next = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();

  /** No earlier record is stored. */
  private volatile long first;

  /** Gives {@code replay} the deltas that their table's stored tallies do not include. */
  void load(Engine.View view, Consumer<Delta> replay) {
    Map<Integer, Long> checkpoints = new HashMap<>();
    Records.forEach(
        view,
        Records.CHECKPOINTS,
        (key, value) -> checkpoints.put(Records.numberOf(key), Longs.fromByteArray(value)));
    next.set(checkpoints.values().stream().mapToLong(sequence -> sequence).max().orElse(0));
    first = next.get();
    Records.forEach(
        view,
        Records.JOURNAL,
        (key, value) -> {
          long sequence = Records.sequenceOf(key);
          Delta.decode(value).stream()
              .filter(delta -> sequence >= checkpoints.getOrDefault(delta.table, 0L))
              .forEach(replay);
          first = Math.min(first, sequence);
          next.accumulateAndGet(sequence + 1, Math::max);
          bytes.addAndGet(value.length);
        });
  }

  void append(Batch batch, List<Delta> deltas) {
    byte[] record = Delta.encode(deltas);
    bytes.addAndGet(record.length);
    batch.put(Records.journal(next.getAndIncrement()), record);
  }

  long records() {
    return next.get() - first;
  }

  /** Appended since the last {@link #cut}. */
  long bytes() {
    return bytes.get();
  }

  /** Gives the sequence up to which a checkpoint that begins now will make records needless. */
  long cut() {
    bytes.set(0);
    return next.get();
  }

  /** Notes that {@code batch} stores a table's tallies as they are after every record so far. */
  void markIncluded(Batch batch, int table) {
    batch.put(Records.numbered(Records.CHECKPOINTS, table), Longs.toByteArray(next.get()));
  }

  /** Removes up to {@code most} records before {@code cut}, and says whether none is left. */
  boolean trim(Batch batch, long cut, long most) {
    long end = first + Math.min(cut - first, most);
    // One by one, because a range tombstone in the memtable would slow every read.
    for (long sequence = first; sequence < end; sequence++) {
      batch.delete(Records.journal(sequence));
    }
    first = end;
    return end == cut;
  }
}
