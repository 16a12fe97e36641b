package io.ringstore.routing.paxos;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.Key;
import io.ringstore.model.paxos.Ballot;
import io.ringstore.routing.quorum.Miss;
import io.ringstore.routing.time.Loop;
import io.ringstore.v1.Reason;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Runs one partition's jobs in order, one round at a time; all that queued during a round share the
 * next.
 *
 * <p>When coordinators compete, the later ballot wins. The loser rests for a random few rounds, and
 * then comes back with the later ballot. Once it has won it rests as well, and for longer, or it
 * would keep the partition while its rivals' rests grew. So they take turns.
 */
final class PartitionQueue implements Round.Listener {
  private static final long ROUND_BYTES = 1 << 20;
  private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long FIRST_TRY_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final int MOST_RIVALRY = 16;
  private static final int WINNERS_RESTS = 3;

  private final Proposer proposer;
  private final Key partition;
  private final Loop loop;
  private final ArrayDeque<Job> waiting = new ArrayDeque<>();
  private List<Job> taken = List.of();
  private int mostJobs = Ballot.MOST_WRITES;

  /** Rises by two with each miss, and falls by one with each decision. Rests grow with it. */
  private int rivalry;

  private long startedNanos;

  /** How long the last lost round took, which shows distant replicas before any is decided. */
  private long lostNanos;

  /** The latest ballot that is known to have been used. */
  private long floorMicros;

  /** How far a rival was ahead of this clock. Without it, a slow clock would never win. */
  private long leadMicros;

  PartitionQueue(Proposer proposer, Key partition) {
    this.proposer = proposer;
    this.partition = partition;
    this.loop = proposer.messenger.loop();
  }

  void add(Job job) {
    waiting.add(job);
  }

  void nextRound() {
    startedNanos = loop.nanoTime();
    taken = take();
    if (taken.isEmpty()) {
      proposer.onIdle(partition);
      return;
    }
    long startMicros = Math.max(proposer.clock.now() + leadMicros, floorMicros + 1);
    floorMicros = startMicros + (long) Ballot.MICROS_PER_WRITE * taken.size();
    Ballot ballot = new Ballot(floorMicros, proposer.random.nextLong(Ballot.NONCES));
    new Round(proposer, partition, ballot, startMicros, taken, deadlineNanos(), this).start();
  }

  /**
   * A round that hangs is soon started afresh; one that is merely slow gets more time after that.
   */
  private long deadlineNanos() {
    long wanted =
        taken.stream().mapToLong(job -> job.deadlineNanos - startedNanos).max().orElseThrow();
    return startedNanos + Math.min(wanted, FIRST_TRY_NANOS << (rivalry / 2));
  }

  private List<Job> take() {
    List<Job> jobs = new ArrayList<>();
    long bytes = 0;
    while (jobs.size() < mostJobs && bytes < ROUND_BYTES && !waiting.isEmpty()) {
      Job job = waiting.remove();
      if (startedNanos - job.deadlineNanos >= 0) {
        job.miss(
            Failures.notApplied(
                Reason.TIMEOUT, "timed out behind other requests for the same partition"),
            false);
      } else {
        jobs.add(job);
        bytes += job.write == null ? 0 : job.write.size();
      }
    }
    return jobs;
  }

  @Override
  public void onDecided(List<Job> left) {
    proposer.recordRound(loop.nanoTime() - startedNanos);
    mostJobs = Math.min(2 * mostJobs, Ballot.MOST_WRITES);
    if (rivalry == 0) {
      leadMicros = 0;
      again(left, 0);
    } else {
      again(left, restNanos(WINNERS_RESTS));
      rivalry--;
    }
  }

  @Override
  public void onCleared(Ballot latest) {
    keepUpWith(latest);
    again(taken, 0);
  }

  @Override
  public void onPreempted(Ballot rival) {
    keepUpWith(rival);
    lostNanos = loop.nanoTime() - startedNanos;
    again(taken, backOff());
  }

  private void keepUpWith(Ballot seen) {
    floorMicros = Math.max(floorMicros, seen.micros());
    leadMicros =
        Longs.constrainToRange(
            seen.micros() - proposer.clock.now(), leadMicros, Limits.CLOCK_BOUND_MICROS);
  }

  @Override
  public void onMissed(Miss miss) {
    Reason reason = miss.failure().getReason();
    if (reason == Reason.LIMIT_EXCEEDED && taken.size() > 1) {
      mostJobs = taken.size() / 2;
      again(taken, 0);
      return;
    }
    // A ballot that was sealed on its way, or a lost reply, says nothing about the next round.
    boolean mayPass =
        miss.mayPass() || reason == Reason.STAMP_OUT_OF_RANGE || reason == Reason.TIMEOUT;
    lostNanos = miss.mayPass() ? loop.nanoTime() - startedNanos : lostNanos;
    long rest = mayPass ? backOff() : 0;
    List<Job> left = new ArrayList<>();
    for (Job job : taken) {
      if (mayPass && job.deadlineNanos - loop.nanoTime() > rest) {
        left.add(job);
      } else {
        // A table that has been truncated has other keys, which the request must work out anew.
        // But it has no receipts either, so a write that may be in the old one ends here.
        job.miss(miss.failure(), reason == Reason.UNKNOWN_TABLE && !job.proposed);
      }
    }
    again(left, rest);
  }

  private long backOff() {
    rivalry = Math.min(rivalry + 2, MOST_RIVALRY);
    return restNanos(1);
  }

  private long restNanos(int rests) {
    long round = Math.max(proposer.usualRoundNanos(), lostNanos);
    long shortest = Math.min(rests * round, LONGEST_REST_NANOS / 2);
    return shortest
        + proposer.random.nextLong(Math.min(shortest * rivalry, LONGEST_REST_NANOS) / 2 + 1);
  }

  private void again(List<Job> jobs, long restNanos) {
    Lists.reverse(jobs).forEach(waiting::addFirst);
    if (waiting.isEmpty() && restNanos == 0) {
      proposer.onIdle(partition);
    } else if (restNanos == 0) {
      loop.execute(this::nextRound);
    } else {
      loop.schedule(restNanos, this::nextRound);
    }
  }
}
