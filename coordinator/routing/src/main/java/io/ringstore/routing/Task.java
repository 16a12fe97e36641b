package io.ringstore.routing;

import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.RangeDelete;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.routing.quorum.Miss;
import io.ringstore.routing.quorum.Quorum;
import io.ringstore.routing.time.Loop;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client request, tried in rounds until it ends or its deadline comes. One loop owns it. */
abstract class Task {
  private static final Logger log = LoggerFactory.getLogger(Task.class);
  private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  final Coordinator coordinator;
  long deadlineNanos;

  /** Once set, every failure has an unknown outcome. */
  boolean maybeApplied;

  private @Nullable Consumer<Result.Builder> done;
  private long pauseNanos = FIRST_PAUSE_NANOS;

  Task(Coordinator coordinator) {
    this.coordinator = coordinator;
  }

  /** Starts a round from scratch, under this metadata. May throw {@link Refusal}. */
  abstract void attempt(Metadata metadata);

  final void start(long deadline, Consumer<Result.Builder> whenDone) {
    deadlineNanos = deadline;
    done = whenDone;
    attempt();
  }

  private void attempt() {
    try {
      attempt(coordinator.view.metadata());
    } catch (RuntimeException e) {
      abort(e);
    }
  }

  public final void onMissed(Miss miss) {
    maybeApplied |= miss.failure().getOutcome() == Outcome.OUTCOME_UNKNOWN;
    Loop loop = coordinator.messenger.loop();
    if (miss.mayPass() && deadlineNanos - loop.nanoTime() > 2 * pauseNanos) {
      loop.schedule(pauseNanos, this::attempt);
      pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
    } else {
      fail(miss.failure());
    }
  }

  /** Ends this request, so that one request's fault does not take its pipeline down. */
  final void abort(RuntimeException e) {
    if (e instanceof Refusal refusal) {
      fail(refusal.failure());
    } else {
      log.error("A request failed unexpectedly", e);
      maybeApplied |= this instanceof MutateTask;
      fail(Failures.notApplied(Reason.INTERNAL, "internal error; the node's log has more"));
    }
  }

  final void finish(Result.Builder result) {
    Consumer<Result.Builder> waiting = done;
    done = null;
    if (waiting != null) {
      waiting.accept(result);
    }
  }

  final Quorum readQuorum(Consistency level, Metadata metadata, TableSchema table, long token) {
    return Quorum.forRead(
        level,
        metadata.shift(table),
        metadata.ranges().indexOf(token),
        metadata,
        coordinator.view.self());
  }

  /** Keeps later stamps, the client's too, above what was read. */
  final void observe(RowSet rows, long now) {
    long newest = 0;
    for (KeyedRow row : rows.rows()) {
      newest = Math.max(newest, row.row().newestTimestamp());
    }
    for (RangeDelete delete : rows.deletes().pieces()) {
      newest = Math.max(newest, delete.version().timestamp());
    }
    coordinator.clock.observe(newest, now);
  }

  private void fail(Failure failure) {
    finish(Result.newBuilder().setFailure(maybeApplied ? Failures.unknown(failure) : failure));
  }
}
