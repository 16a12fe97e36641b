package io.ringstore.server.metrics;

import io.ringstore.cluster.ClusterNode;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Call;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Result;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts slow requests, and logs at most one a second. No text of a request is logged: even its
 * table's name is taken from the schema. Thread-safe.
 */
final class SlowLog {
  private static final Logger log = LoggerFactory.getLogger(SlowLog.class);
  private static final long GAP_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Target(String table, Consistency level) {}

  private final long thresholdNanos;
  private final AtomicLong count = new AtomicLong();
  private final AtomicLong nextLineNanos = new AtomicLong(System.nanoTime());

  SlowLog(Duration threshold) {
    thresholdNanos = threshold.toNanos();
  }

  boolean isSlow(long nanos) {
    return nanos > thresholdNanos;
  }

  long count() {
    return count.get();
  }

  void note(ClusterNode node, Operation operation, Call call, Result result, long nanos) {
    long number = count.incrementAndGet();
    long now = System.nanoTime();
    long due = nextLineNanos.get();
    if (now - due < 0 || !nextLineNanos.compareAndSet(due, now + GAP_NANOS)) {
      return;
    }
    Target target = targetOf(operation, call);
    TableSchema table = node.membership().metadata().findTable(target.table);
    Object[] facts = {
      number,
      operation.label(),
      table == null ? "an unknown table" : table.name(),
      target.level.equals(Consistency.CONSISTENCY_UNSPECIFIED) ? "the default level" : target.level,
      TimeUnit.NANOSECONDS.toMillis(nanos),
      call.getSerializedSize(),
      result.getSerializedSize(),
      result.hasFailure() ? "failed with " + result.getFailure().getReason() : "succeeded"
    };
    // The disk that the log is on may be what is slow, and an event loop never waits for it.
    node.store()
        .threads()
        .background()
        .execute(
            () ->
                log.warn(
                    "Slow request {}: {} on {} at {} took {} ms, with {} bytes in and {} out, and {}",
                    facts));
  }

  private static Target targetOf(Operation operation, Call call) {
    return switch (operation) {
      case GET -> new Target(call.getGet().getTable(), call.getGet().getConsistency());
      case MUTATE -> new Target(call.getMutate().getTable(), call.getMutate().getConsistency());
      case QUERY -> new Target(call.getQuery().getTable(), call.getQuery().getConsistency());
      case SCAN -> new Target(call.getScan().getTable(), call.getScan().getConsistency());
    };
  }
}
