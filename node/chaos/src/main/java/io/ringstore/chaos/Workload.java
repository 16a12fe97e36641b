package io.ringstore.chaos;

import io.ringstore.v1.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The partitions of one table. A few are contended until their histories are full. They then lie
 * still, through purges and plans, and are read now and then, so that a row that is lost or comes
 * back shows. Thread-safe.
 */
final class Workload {
  private static final int CONTENDED = 3;

  /** Beyond this many, one is checked and deleted, so that a run of any length fits. */
  private static final int MOST_STILL = 300;

  private record Numbered(int partition, Subject subject) {}

  final String table;
  private final IntFunction<Subject> factory;
  private final List<Numbered> contended = new ArrayList<>();
  private final List<Numbered> still = new ArrayList<>();
  private final AtomicLong checkedEarlier = new AtomicLong();
  private int partitions;

  Workload(String table, IntFunction<Subject> factory) {
    this.table = table;
    this.factory = factory;
    while (contended.size() < CONTENDED) {
      contended.add(fresh());
    }
  }

  void act(Caller caller) {
    if (caller.chance(0.15)) {
      anyStill(caller).read(caller);
    } else if (caller.chance(0.5)) {
      anyContended(caller).read(caller);
    } else {
      anyContended(caller).write(caller);
    }
    Numbered surplus = takeSurplus(caller);
    if (surplus != null) {
      checkedEarlier.addAndGet(surplus.subject.check());
      var unused =
          caller.call(
              Call.newBuilder()
                  .setMutate(
                      caller.client.table(table).partition(surplus.partition).delete().toRequest())
                  .build());
    }
  }

  synchronized List<Subject> subjects() {
    return Stream.concat(still.stream(), contended.stream()).map(Numbered::subject).toList();
  }

  /** Throws if a promise was broken. Returns how many answers were checked in all. */
  long check() {
    return checkedEarlier.get() + subjects().stream().mapToLong(Subject::check).sum();
  }

  private synchronized Subject anyContended(Caller caller) {
    int index = caller.random.nextInt(CONTENDED);
    if (contended.get(index).subject.isFull()) {
      still.add(contended.set(index, fresh()));
    }
    return contended.get(index).subject;
  }

  private synchronized Subject anyStill(Caller caller) {
    return still.isEmpty()
        ? anyContended(caller)
        : still.get(caller.random.nextInt(still.size())).subject;
  }

  private synchronized @Nullable Numbered takeSurplus(Caller caller) {
    return still.size() > MOST_STILL ? still.remove(caller.random.nextInt(MOST_STILL / 2)) : null;
  }

  private Numbered fresh() {
    partitions++;
    return new Numbered(partitions, factory.apply(partitions));
  }
}
