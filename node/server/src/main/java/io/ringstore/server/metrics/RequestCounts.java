package io.ringstore.server.metrics;

import static java.util.Objects.requireNonNull;

import io.ringstore.cluster.ClusterNode;
import io.ringstore.v1.Call;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How the requests that a node coordinates have gone. Thread-safe. */
public final class RequestCounts {
  private final List<Recorder> recorders = new CopyOnWriteArrayList<>();
  private final Map<Reason, LongAdder> failures = new EnumMap<>(Reason.class);
  private final SlowLog slow;

  /** Requests that take longer than {@code slowRequest} are logged. */
  public RequestCounts(Duration slowRequest) {
    slow = new SlowLog(slowRequest);
    for (Reason reason : Reason.values()) {
      failures.put(reason, new LongAdder());
    }
  }

  /** The upper bounds of the buckets of {@link #counts}, of which the last is infinite. */
  public static double[] boundsSeconds() {
    return Latencies.boundsSeconds();
  }

  /** For one event loop. */
  public Recorder newRecorder(ClusterNode node) {
    Recorder recorder = new Recorder(node);
    recorders.add(recorder);
    return recorder;
  }

  public void countFailure(Reason reason) {
    requireNonNull(failures.get(reason)).increment();
  }

  /** How many were answered in the time of each bucket, and no sooner. */
  public long[] counts(Operation operation) {
    return IntStream.range(0, Latencies.BUCKETS)
        .mapToLong(bucket -> latencies(operation).mapToLong(each -> each.count(bucket)).sum())
        .toArray();
  }

  double seconds(Operation operation) {
    return latencies(operation).mapToLong(Latencies::sumMicros).sum() / 1e6;
  }

  public long failures() {
    return failures.values().stream().mapToLong(LongAdder::sum).sum();
  }

  long failures(Reason reason) {
    return requireNonNull(failures.get(reason)).sum();
  }

  long slow() {
    return slow.count();
  }

  private Stream<Latencies> latencies(Operation operation) {
    return recorders.stream().map(recorder -> recorder.of(operation));
  }

  /** One event loop's share of the counts, which only that loop may record in. */
  public final class Recorder {
    private final ClusterNode node;
    private final Latencies[] byOperation = new Latencies[Operation.values().length];

    private Recorder(ClusterNode node) {
      this.node = node;
      Arrays.setAll(byOperation, i -> new Latencies());
    }

    public void record(Call call, Result result, long nanos) {
      if (result.hasFailure()) {
        countFailure(result.getFailure().getReason());
      }
      Operation operation = Operation.of(call);
      if (operation != null) {
        of(operation).record(nanos / 1000);
        if (slow.isSlow(nanos)) {
          slow.note(node, operation, call, result, nanos);
        }
      }
    }

    @SuppressWarnings("EnumOrdinal") // An array is the cheapest map, and is never stored.
    private Latencies of(Operation operation) {
      return byOperation[operation.ordinal()];
    }
  }
}
