package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import io.ringstore.cluster.NodeSettings;
import io.ringstore.v1.CheckRequest;
import io.ringstore.v1.CheckResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * One seed's run: clients under faults and plans, then healing with no command, then the checks.
 */
public final class Simulation {
  private static final long FAULTY_NANOS = 12 * Timeline.SECONDS;

  /** Longer than any straggler, pause or client's retries. */
  private static final long DRAIN_NANOS = 13 * Timeline.SECONDS;

  /** What a run did: its trace, and how many rows read and linearizable answers it checked. */
  record Outcome(long trace, long readsChecked, long answersChecked) {}

  private Simulation() {}

  /** Arguments: how many seeds, and the first. */
  public static void main(String[] args) {
    long count = Long.parseLong(args[0]);
    long first = Long.parseLong(args[1]);
    LongAdder failures = new LongAdder();
    LongAdder reads = new LongAdder();
    LongAdder answers = new LongAdder();
    LongStream.range(first, first + count)
        .parallel()
        .forEach(
            seed -> {
              try {
                Outcome outcome = run(seed, cluster -> {});
                reads.add(outcome.readsChecked);
                answers.add(outcome.answersChecked);
              } catch (AssertionError e) {
                failures.increment();
                System.err.println(
                    count == 1 ? Throwables.getStackTraceAsString(e) : e.getMessage());
              }
            });
    System.out.printf(
        Locale.ROOT,
        "%,d rows read and checked%n%,d linearizable answers checked%n%d passed, %d failed%n",
        reads.sum(),
        answers.sum(),
        count - failures.sum(),
        failures.sum());
    System.exit(failures.sum() == 0 ? 0 : 1);
  }

  /** {@code plant} may put a fault into the cluster's surroundings, to see the checks catch it. */
  static Outcome run(long seed, Consumer<SimCluster> plant) {
    try {
      return explore(new Timeline(seed), Math.floorMod(seed, 4), plant);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "seed " + seed + " failed; replay it with: scripts/simulate --seed " + seed + "\n" + e,
          e);
    }
  }

  private static Outcome explore(Timeline timeline, int quarter, Consumer<SimCluster> plant) {
    boolean coordinators = quarter == 1;
    int size = timeline.chance(0.6) ? 3 : (int) timeline.between(4, 5);
    int replicas = timeline.chance(0.8) ? 3 : (int) timeline.between(2, size);
    NodeSettings usual = SimCluster.HEALING;
    NodeSettings settings =
        new NodeSettings(
            usual.requestTimeout(),
            usual.purgeDelay(),
            Duration.ofMillis(timeline.between(200, 2000)),
            timeline.chance(0.3) ? 0 : (int) timeline.between(5, 100));
    List<String> places = new ArrayList<>(Collections.nCopies(size, "dc1/rack1"));
    if (size == 3 && timeline.chance(0.15)) {
      places.addAll(Collections.nCopies((int) timeline.between(1, 2), "dc2/rack1"));
    }
    boolean twoDcs = places.size() > size;
    if (coordinators) {
      places.addAll(Collections.nCopies((int) timeline.between(1, 2), "dc1/rack1/coordinator"));
      if (twoDcs) {
        places.add("dc3/rack1/coordinator");
      }
    }
    SimCluster cluster =
        new SimCluster(timeline, places, replicas, (int) timeline.between(1, 4), settings);
    if (timeline.chance(0.2)) {
      cluster.placeBySlots();
    }
    OrderedClients ordered =
        new OrderedClients(cluster, timeline.chance(twoDcs ? 0.6 : 0.1) ? "dc1" : "");
    plant.accept(cluster);
    Workload workload = new Workload(cluster);
    Faults faults = new Faults(cluster);
    workload.schedule(100, FAULTY_NANOS);
    ordered.schedule(20, FAULTY_NANOS);
    faults.schedule(FAULTY_NANOS);
    Operator operator = new Operator(cluster);
    if (timeline.chance(0.6)) {
      operator.schedule(FAULTY_NANOS);
    } else if (quarter >= 2) {
      // Never beside the operator, who destroys disks too: a quorum's must not go together.
      faults.scheduleLostRows(FAULTY_NANOS);
      workload.history.noteDestroyedDisk();
    }
    if (coordinators) {
      operator.scheduleCoordinators(FAULTY_NANOS);
    }
    timeline.runFor(FAULTY_NANOS);
    faults.end();
    timeline.runFor(DRAIN_NANOS);
    workload.history.check();
    ordered.check();
    operator.finish();
    if (operator.destroyedAny()) {
      workload.history.noteDestroyedDisk();
    }
    cluster.await(
        "the replicas to converge and purge",
        120,
        () -> cluster.isSettled(cluster.table()) && cluster.isSettled(ordered.schema()));
    ordered.useEveryPartition();
    ordered.check();
    workload.readEverything();
    workload.history.check();
    CheckResponse check =
        cluster.await(
            cluster.members().get(0).process.node.check(CheckRequest.getDefaultInstance()));
    assertThat(check.getProblemsList()).isEmpty();
    return new Outcome(timeline.trace(), workload.history.readCount(), ordered.answers());
  }
}
