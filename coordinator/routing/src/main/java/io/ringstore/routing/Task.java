package io.ringstore.routing;

import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.HeatSample;
import io.ringstore.routing.paxos.Job;
import io.ringstore.routing.quorum.Miss;
import io.ringstore.routing.time.Loop;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One client request, tried in rounds until it ends or its deadline comes. One loop owns it. */
abstract class Task {

  private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private static final Failure CROWDED =
      Failures.notApplied(
          Reason.OVERLOADED,
          "overloaded: this partition has too many requests; see: ringstore top");

  final Coordinator coordinator;
  long deadlineNanos;

  /** Once set, every failure has an unknown outcome. */
  boolean maybeApplied;

  /** Its {@link Footprint}. 0 for a part of another task, which has been let in already. */
  long cost;

  private long startNanos;
  private HeatSample.Kind kind = HeatSample.Kind.READ;

  /** The crowd among whose running requests it counts. */
  private @Nullable Key entered;

  private @Nullable Consumer<Result.Builder> done;
  private long pauseNanos = FIRST_PAUSE_NANOS;

  Task(Coordinator coordinator) {
    this.coordinator = coordinator;
  }

  /** Starts a round from scratch, under this metadata. May throw {@link Refusal}. */
  abstract void attempt(Metadata metadata);

  final void start(long now, long deadline, Consumer<Result.Builder> whenDone) {
    startNanos = now;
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

  /** Whether the attempt may go on. If not, it has been refused, or is made again in its turn. */
  final boolean enter(TableSchema table, Key partition, HeatSample.Kind kind) {
    if (entered != null || cost == 0) {
      return true;
    }
    // Such writes never wait here. They are a crowd of their own, or reads would never get a turn.
    boolean sharesRound = table.isLinearizable() && kind == HeatSample.Kind.WRITE;
    this.kind = kind;
    Key crowd = sharesRound ? table.keys().register(partition) : partition;
    Crowds.Entry entry = coordinator.crowds.enter(crowd, this, sharesRound);
    if (entry == Crowds.Entry.RUN) {
      entered = crowd;
      coordinator.sampler.note(partition, kind);
    } else if (entry == Crowds.Entry.SHED) {
      shed(partition);
    }
    return entry == Crowds.Entry.RUN;
  }

  final void admit(Key partition) {
    entered = partition;
    coordinator.sampler.note(partition, kind);
    attempt();
  }

  final void shed(Key partition) {
    coordinator.sampler.note(partition, HeatSample.Kind.SHED);
    fail(CROWDED);
  }

  final boolean isHalfOver(long nowNanos) {
    return nowNanos - startNanos > deadlineNanos - nowNanos;
  }

  public void onMissed(Miss miss) {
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
    maybeApplied |= this instanceof MutateTask && !(e instanceof Refusal);
    fail(Miss.of(e).failure());
  }

  final void finish(Result.Builder result) {
    Consumer<Result.Builder> waiting = done;
    done = null;
    if (waiting != null) {
      waiting.accept(result);
      if (entered != null) {
        coordinator.crowds.leave(entered, this);
      }
    }
  }

  /** Queues a job on the loop that owns its partition, and ends as the job does. */
  final void propose(Key partition, BiFunction<Coordinator, Job.Listener, Job> job) {
    Coordinator owner = coordinator.ownerOf(partition);
    Executor there = owner.equals(coordinator) ? Runnable::run : owner.messenger.loop();
    Executor back = owner.equals(coordinator) ? Runnable::run : coordinator.messenger.loop();
    Job.Listener listener =
        new Job.Listener() {
          @Override
          public void onAnswer(Result answer) {
            back.execute(() -> finish(answer.toBuilder()));
          }

          @Override
          public void onMissed(Miss miss) {
            back.execute(() -> Task.this.onMissed(miss));
          }
        };
    there.execute(() -> owner.proposer.add(partition, job.apply(owner, listener)));
  }

  /** Refuses the levels that promise more replicas than a linearizable table waits for. */
  static void requireOwnQuorum(TableSchema table, Consistency level) {
    if (level == Consistency.ALL
        || level == Consistency.EACH_QUORUM
        || level == Consistency.UNRECOGNIZED) {
      throw new Refusal(
          Reason.INVALID_REQUEST,
          "%s is linearizable, and has a quorum of its own; use the default level instead of %s",
          table.name(),
          level);
    }
  }

  private void fail(Failure failure) {
    finish(Result.newBuilder().setFailure(maybeApplied ? Failures.unknown(failure) : failure));
  }
}
