package io.ringstore.cluster.sim;

import io.ringstore.cluster.ClusterNode;
import io.ringstore.cluster.Lane;
import io.ringstore.cluster.Surroundings;
import io.ringstore.cluster.member.Background;
import io.ringstore.cluster.member.Membership;
import io.ringstore.cluster.member.NodeFiles;
import io.ringstore.cluster.member.Retirement;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.routing.peer.Transport;
import io.ringstore.routing.time.Clock;
import io.ringstore.routing.time.Loop;
import io.ringstore.storage.Store;
import io.ringstore.storage.StoreThreads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** One life of a node: the production code, on threads that are only queues in the timeline. */
final class SimProcess implements Clock {
  final SimNode host;
  final ClusterNode node;
  final Store store;
  final Lane lane;
  final Loop loop;
  final List<Link> links = new ArrayList<>();
  boolean alive = true;
  long pausedUntilNanos;

  private final Timeline timeline;
  private final long bootNanos;

  /** Where replies to one of the process's loops go. */
  record Link(SimProcess owner, Loop loop, Transport.Inbox inbox, boolean control) {}

  SimProcess(SimCluster cluster, SimNode host) {
    this.host = host;
    timeline = cluster.timeline;
    bootNanos = timeline.between(-1000 * Timeline.SECONDS, 1000 * Timeline.SECONDS);
    loop = new SimLoop(50_000);
    Loop control = new SimLoop(200_000);
    NodeFiles files = host.files(new SimLoop(2 * Timeline.MILLIS));
    // Nodes share one ring, or a thousand of them would not fit in memory.
    Metadata stored = cluster.metadata().advance(host.metadata);
    Membership membership = new Membership(host.number, stored, files);
    List<Executor> writers =
        Stream.<Executor>generate(() -> new SimLoop(3 * Timeline.MILLIS))
            .limit(timeline.between(1, 3))
            .toList();
    Executor pool = task -> new SimLoop(2 * Timeline.MILLIS).execute(task);
    store =
        new Store(
            host.engine,
            membership::metadata,
            new StoreThreads(writers, pool, pool),
            this::onStoreFailure);
    Surroundings world =
        new Surroundings(
            this,
            timeline.random,
            control,
            inbox -> link(cluster.network, control, inbox, true),
            cluster.log,
            files,
            512 << 20);
    node = new ClusterNode(membership, host.record, store, cluster.settings, world);
    lane = node.newLane(loop, inbox -> link(cluster.network, loop, inbox, false));
    Background.watch(LoggerFactory.getLogger(SimProcess.class), "Starting", node.start());
    Background.watch(
        LoggerFactory.getLogger(SimProcess.class),
        "Leaving",
        node.retired().thenAccept(this::onRetired));
  }

  @Override
  public long wallMicros() {
    return timeline.wallMicros() + host.skewMicros;
  }

  @Override
  public long nanoTime() {
    return timeline.nanos() + bootNanos;
  }

  private Transport link(Network network, Loop owner, Transport.Inbox inbox, boolean control) {
    Link link = new Link(this, owner, inbox, control);
    links.add(link);
    return (member, request) -> network.send(link, member, request);
  }

  private void onRetired(Retirement why) {
    if (why == Retirement.REMOVED) {
      timeline.after(300 * Timeline.MILLIS, host::crash);
    }
  }

  private void onStoreFailure(RuntimeException cause) {
    if (alive) {
      throw new AssertionError("the store of node " + host.number + " failed", cause);
    }
  }

  /**
   * Runs its tasks in order, a random time after they come, unless the process is paused or dead.
   */
  private final class SimLoop implements Loop {
    private final long lagNanos;
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private boolean awake;

    SimLoop(long lagNanos) {
      this.lagNanos = lagNanos;
    }

    @Override
    public void execute(Runnable task) {
      tasks.add(task);
      if (!awake && alive) {
        awake = true;
        timeline.after(timeline.between(1000, lagNanos), this::run);
      }
    }

    @Override
    public void schedule(long delayNanos, Runnable task) {
      timeline.after(delayNanos, () -> execute(task));
    }

    @Override
    public long nanoTime() {
      return SimProcess.this.nanoTime();
    }

    private void run() {
      if (timeline.nanos() < pausedUntilNanos) {
        timeline.after(
            pausedUntilNanos - timeline.nanos() + timeline.between(0, lagNanos), this::run);
        return;
      }
      while (alive && !tasks.isEmpty()) {
        tasks.remove().run();
      }
      awake = false;
    }
  }
}
