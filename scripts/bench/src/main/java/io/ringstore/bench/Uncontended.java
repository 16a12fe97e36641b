package io.ringstore.bench;

import io.ringstore.bench.Versions.Answer;
import java.io.IOException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The cas row: conditional writes that never meet. Each lane has keys of its own and knows their
 * versions, so every write must apply, and thereby checks the one before it.
 */
final class Uncontended {
  private static final int KEYS_READ_BACK = 1_000;

  private final Trial trial;
  private final Versions table;
  private final int keysPerLane;

  /** By key. Only the key's lane touches an element. */
  private final long[] versions;

  /** By key: a write of the next version failed, and may have been applied. */
  private final boolean[] inDoubt;

  private volatile @Nullable String fault;

  Uncontended(Trial trial) {
    this.trial = trial;
    this.table = trial.store.versions(Trial.KEYSPACE, "cas");
    this.keysPerLane = Math.max(1, trial.options.keys / Options.IN_FLIGHT);
    this.versions = new long[keysPerLane * Options.IN_FLIGHT];
    this.inDoubt = new boolean[versions.length];
  }

  Figures measure() throws IOException, InterruptedException {
    Figures figures =
        trial.measure(
            "cas",
            // Paxos is much code to compile, so both stores get as long as Cassandra does.
            Side.CASSANDRA.warmUp(trial.options),
            1,
            length -> Lanes.run(Options.IN_FLIGHT, length, this::write));
    int stride = Math.max(1, versions.length / KEYS_READ_BACK);
    for (int key = 0; key < versions.length; key += stride) {
      long found = table.version(key);
      if (found != versions[key]) {
        explain(key, found);
      }
    }
    if (fault != null) {
      throw new IllegalStateException("a conditional write was wrong: " + fault);
    }
    return figures;
  }

  private CompletionStage<Boolean> write(int lane) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    int key = lane * keysPerLane + random.nextInt(keysPerLane);
    byte[] value = new byte[Options.VALUE_BYTES];
    random.nextBytes(value);
    return table
        .advance(key, versions[key], value)
        .whenComplete((answer, error) -> inDoubt[key] |= error != null)
        .thenApply(answer -> adopt(key, answer));
  }

  private boolean adopt(int key, Answer answer) {
    if (!answer.applied()) {
      explain(key, answer.version());
    }
    versions[key] = answer.version();
    inDoubt[key] = false;
    return answer.applied();
  }

  /** Only a write that failed, and was applied all the same, accounts for a surprise. */
  private void explain(int key, long found) {
    if (!inDoubt[key] || found != versions[key] + 1) {
      fault = "key %d is at version %d, after %d were applied".formatted(key, found, versions[key]);
    }
  }
}
