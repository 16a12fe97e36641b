package io.ringstore.bench;

import io.ringstore.cli.load.Tally;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The hot-counter row: all requests count up one row, whose total is then checked. A store with no
 * safe add makes conditional updates, of which those that apply count, at its best concurrency.
 */
final class HotCounter {
  private static final long KEY = 0;
  private static final List<Integer> UPDATES_IN_FLIGHT = List.of(1, 2, 4, 16);

  private final Trial trial;
  private final Versions table;

  /** The highest version in any answer. Sharing it spares the updates a read. */
  private final AtomicLong latest = new AtomicLong();

  private long counted;
  private long failed;

  HotCounter(Trial trial) {
    this.trial = trial;
    this.table = trial.store.versions(Trial.KEYSPACE, "hot").throughOneCoordinator();
  }

  Figures measure() throws IOException, InterruptedException {
    Optional<Versions.Adder> adder = table.adder();
    Figures figures =
        adder.isPresent()
            ? measure(
                Options.IN_FLIGHT,
                trial.warmUp(false),
                lane -> adder.get().add(KEY).thenApply(sum -> true))
            : measureUpdates();
    long total = table.version(KEY);
    if (total < counted || total > counted + failed) {
      throw new IllegalStateException(
          "the counter is at %d, after %d writes were applied and %d failed"
              .formatted(total, counted, failed));
    }
    return figures.with("total", total);
  }

  private Figures measureUpdates() throws IOException, InterruptedException {
    Figures best = measure(UPDATES_IN_FLIGHT.get(0), trial.warmUp(false), lane -> update());
    for (int inFlight : UPDATES_IN_FLIGHT.subList(1, UPDATES_IN_FLIGHT.size())) {
      Figures figures = measure(inFlight, trial.warmUp(true), lane -> update());
      best = figures.value() > best.value() ? figures : best;
    }
    return best;
  }

  private Figures measure(int inFlight, Duration warmUp, Lanes.Step step)
      throws IOException, InterruptedException {
    Trial.Load load =
        length -> {
          Tally tally = Lanes.run(inFlight, length, step);
          counted += tally.operations();
          failed += tally.failed();
          return tally;
        };
    return trial
        .measure("hot-counter with " + inFlight + " in flight", warmUp, 1, load)
        .with("in_flight", inFlight);
  }

  private CompletionStage<Boolean> update() {
    return table
        .advance(KEY, latest.get(), new byte[0])
        .thenApply(
            answer -> {
              latest.accumulateAndGet(answer.version(), Math::max);
              return answer.applied();
            });
  }
}
