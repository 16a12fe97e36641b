package io.ringstore.bench;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import io.ringstore.bench.YcsbPlanner.Call;
import io.ringstore.bench.YcsbPlanner.Kind;
import io.ringstore.cli.load.Payloads;
import io.ringstore.cli.load.Tally;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The ycsb rows. Values are the generator's own, which do not compress and name their key and
 * field, so every field of every record read is checked.
 */
final class Ycsb {
  private final Trial trial;
  private final Records table;

  /**
   * YCSB takes an insert for done as soon as it has asked for it, and may read that key at once.
   */
  private final Set<String> unconfirmed = ConcurrentHashMap.newKeySet();

  private volatile @Nullable String fault;

  /** Loads the table. */
  Ycsb(Trial trial) throws InterruptedException {
    this.trial = trial;
    this.table = trial.store.records(Trial.KEYSPACE, "usertable");
    trial.note("loading " + trial.options.keys + " records of ten fields");
    YcsbPlanner planner = new YcsbPlanner('a', trial.options.keys);
    Tally load =
        Lanes.runEach(Options.IN_FLIGHT, trial.options.keys, lane -> run(planner::nextRecord));
    checkState(load.failed() == 0, "could not load every record: %s", load.lastError());
  }

  Figures measure(char letter) throws IOException, InterruptedException {
    YcsbPlanner planner = new YcsbPlanner(letter, trial.options.keys);
    // Once reads and updates are warm, only a scan is a new kind of work.
    boolean familiar = letter != 'e' && trial.hasMeasured("ycsb-a");
    Figures figures =
        trial.measure(
            "ycsb-" + letter,
            trial.warmUp(familiar),
            1,
            length -> Lanes.run(Options.IN_FLIGHT, length, lane -> run(planner::nextOperation)));
    checkState(fault == null, "a read was wrong: %s", fault);
    return figures;
  }

  private CompletionStage<Boolean> run(Supplier<List<Call>> planner) {
    List<Call> calls;
    synchronized (this) {
      calls = planner.get();
      calls.stream()
          .filter(call -> call.kind() == Kind.INSERT)
          .forEach(call -> unconfirmed.add(call.key()));
    }
    CompletionStage<Boolean> done = make(calls.get(0));
    return calls.size() == 1 ? done : done.thenCompose(first -> make(calls.get(1)));
  }

  private CompletionStage<Boolean> make(Call call) {
    if (call.fields().isEmpty()) {
      boolean mustExist = !unconfirmed.contains(call.key());
      return (call.kind() == Kind.READ
              ? table.read(call.key())
              : table.scan(call.key(), call.count()))
          .thenApply(found -> check(call, found, mustExist));
    }
    SortedMap<String, byte[]> values = new TreeMap<>();
    for (String field : call.fields()) {
      int version = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
      values.put(field, Payloads.make(seed(call.key(), field), version, Options.VALUE_BYTES));
    }
    return table
        .write(call.key(), values)
        .thenApply(
            written -> {
              if (call.kind() == Kind.INSERT) {
                unconfirmed.remove(call.key());
              }
              return true;
            });
  }

  private boolean check(Call call, List<Records.Entry> found, boolean mustExist) {
    if (found.size() > call.count()
        || (mustExist && (found.isEmpty() || !found.get(0).key().equals(call.key())))) {
      fault = call + " gave " + Lists.transform(found, Records.Entry::key);
    }
    for (Records.Entry entry : found) {
      for (int i = 0; i < Records.FIELDS.size(); i++) {
        if (Payloads.versionOf(
                seed(entry.key(), Records.FIELDS.get(i)),
                entry.fields().get(i),
                Options.VALUE_BYTES)
            == Payloads.FOREIGN) {
          fault =
              Records.FIELDS.get(i) + " of " + entry.key() + " holds what was never written to it";
        }
      }
    }
    return true;
  }

  private static long seed(String key, String field) {
    return (long) key.hashCode() << 32 ^ field.hashCode();
  }
}
