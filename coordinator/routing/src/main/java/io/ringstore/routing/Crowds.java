package io.ringstore.routing;

import static java.util.Objects.requireNonNull;

import io.ringstore.model.key.Key;
import io.ringstore.routing.peer.Budget;
import io.ringstore.routing.time.Loop;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one partition from crowding out the others. Only so many of its requests are at the
 * replicas at once, so the queues there stay short; the rest wait here, where they delay nobody
 * else. When the node runs short of room, they are the first to be refused. One loop owns it.
 */
final class Crowds {
  /** In {@link Footprint}s: about 128 small requests, which is enough to share a sync well. */
  private static final long SHARE_BYTES = 256 << 10;

  private static final int LEAST_RUNNING = 8;
  private static final long SWEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  enum Entry {
    RUN,
    WAIT,
    SHED
  }

  private static final class Crowd {
    int running;
    long bytes;
    @Nullable ArrayDeque<Task> waiting;
    boolean admitting;

    boolean isFull() {
      return running >= LEAST_RUNNING && bytes >= SHARE_BYTES;
    }

    void add(Task task, int sign) {
      running += sign;
      bytes += sign * task.cost;
    }
  }

  private final Loop loop;
  private final Budget inFlight;
  private final Map<Key, Crowd> crowds = new HashMap<>();

  Crowds(Loop loop, Budget inFlight) {
    this.loop = loop;
    this.inFlight = inFlight;
  }

  /**
   * A task that is told to wait later gets {@link Task#admit} or {@link Task#shed}. One that runs
   * must {@link #leave}.
   *
   * @param queuesElsewhere whether it will share a round with its crowd, and so need not wait here
   */
  Entry enter(Key partition, Task task, boolean queuesElsewhere) {
    Crowd crowd = crowds.computeIfAbsent(partition, none -> new Crowd());
    if (crowd.isFull() && inFlight.isHalfUsed()) {
      return Entry.SHED;
    }
    if (queuesElsewhere || !crowd.isFull()) {
      crowd.add(task, 1);
      return Entry.RUN;
    }
    if (crowd.waiting == null) {
      crowd.waiting = new ArrayDeque<>();
      loop.schedule(SWEEP_NANOS, () -> sweep(partition, crowd));
    }
    crowd.waiting.add(task);
    return Entry.WAIT;
  }

  void leave(Key partition, Task task) {
    Crowd crowd = requireNonNull(crowds.get(partition));
    crowd.add(task, -1);
    if (crowd.admitting) {
      return; // A task that was just admitted has ended at once; the loop below goes on.
    }
    crowd.admitting = true;
    while (crowd.waiting != null && !crowd.waiting.isEmpty() && !crowd.isFull()) {
      Task next = crowd.waiting.remove();
      crowd.add(next, 1);
      next.admit(partition);
    }
    crowd.admitting = false;
    if (crowd.running == 0) {
      crowds.remove(partition);
    }
  }

  /** Refuses those that have waited away half of their time, so that none runs only to time out. */
  private void sweep(Key partition, Crowd crowd) {
    ArrayDeque<Task> waiting = requireNonNull(crowd.waiting);
    long now = loop.nanoTime();
    List<Task> late = waiting.stream().filter(task -> task.isHalfOver(now)).toList();
    waiting.removeIf(task -> task.isHalfOver(now));
    if (waiting.isEmpty()) {
      crowd.waiting = null;
    } else {
      loop.schedule(SWEEP_NANOS, () -> sweep(partition, crowd));
    }
    late.forEach(task -> task.shed(partition));
  }
}
