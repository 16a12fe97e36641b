package io.ringstore.routing.paxos;

import io.ringstore.model.key.Key;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.quorum.MissedWrites;
import io.ringstore.routing.quorum.Patience;
import io.ringstore.routing.time.ClusterClock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/** Keeps a queue for each partition that has requests on one event loop, which owns it. */
public final class Proposer {
  private static final long LONGEST_ROUND_NANOS = TimeUnit.SECONDS.toNanos(1);

  final Messenger messenger;
  final ClusterClock clock;
  final MissedWrites missedWrites;
  final RandomGenerator random;
  final Patience patience = new Patience();
  private final Map<Key, PartitionQueue> queues = new HashMap<>();
  private long usualRoundNanos = TimeUnit.MILLISECONDS.toNanos(2);

  public Proposer(
      Messenger messenger, ClusterClock clock, MissedWrites missedWrites, RandomGenerator random) {
    this.messenger = messenger;
    this.clock = clock;
    this.missedWrites = missedWrites;
    this.random = random;
  }

  /** The job's listener never hears before this returns. */
  public void add(Key partition, Job job) {
    PartitionQueue queue = queues.get(partition);
    if (queue == null) {
      queue = new PartitionQueue(this, partition);
      queues.put(partition, queue);
      // At the end of the turn, so that the rest of a frame shares the round.
      messenger.loop().execute(queue::nextRound);
    }
    queue.add(job);
  }

  /** Whether this loop has a round of the partition under way, or about to be. */
  public boolean isBusyWith(Key partition) {
    return queues.containsKey(partition);
  }

  void onIdle(Key partition) {
    queues.remove(partition);
  }

  /** How long a rival's round is taken to last. */
  long usualRoundNanos() {
    return usualRoundNanos;
  }

  void recordRound(long tookNanos) {
    usualRoundNanos += (Math.min(tookNanos, LONGEST_ROUND_NANOS) - usualRoundNanos) / 8;
  }
}
