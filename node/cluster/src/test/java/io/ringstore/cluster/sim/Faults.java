package io.ringstore.cluster.sim;

import java.util.List;

/** Breaks a cluster at random, within what the promises assume: at most one clock is far off. */
final class Faults {
  private final SimCluster cluster;
  private final Timeline timeline;
  private final Network network;
  private boolean over;
  private boolean clockIsOff;

  Faults(SimCluster cluster) {
    this.cluster = cluster;
    this.timeline = cluster.timeline;
    this.network = cluster.network;
  }

  /** Each seed gets its own mix, since a calm one lets purges finish and a wild one does not. */
  void schedule(long nanos) {
    network.stragglerChance = timeline.chance(0.8) ? timeline.random.nextDouble() * 0.05 : 0;
    network.duplicateChance = timeline.chance(0.5) ? 0.02 : 0;
    cluster.nodes.forEach(this::driftClock);
    List<Runnable> kinds =
        List.of(
            this::crash,
            this::crashInCommit,
            this::crashAll,
            this::pause,
            this::cutOneWay,
            this::isolate,
            this::lose,
            this::jumpClock);
    for (long count = timeline.between(0, 10); count > 0; count--) {
      Runnable fault = kinds.get(timeline.random.nextInt(kinds.size()));
      timeline.after(
          timeline.between(0, nanos),
          () -> {
            if (!over) {
              fault.run();
            }
          });
    }
  }

  void end() {
    over = true;
    network.heal();
    network.stragglerChance = 0;
    cluster.nodes.forEach(this::driftClock);
    cluster.startAll();
  }

  private void crash() {
    SimNode node = anyNode();
    node.crash();
    later(node::start);
  }

  private void crashInCommit() {
    SimNode node = anyNode();
    node.engine.crashInCommit = node::crash;
    later(node::start);
  }

  private void crashAll() {
    for (SimNode node : cluster.nodes) {
      node.crash();
      timeline.after(timeline.between(0, Timeline.SECONDS), node::start);
    }
  }

  private void pause() {
    anyNode().pause(duration());
  }

  private void cutOneWay() {
    network.cut(anyNode().number, anyNode().number);
    later(network::heal);
  }

  private void isolate() {
    int lonely = anyNode().number;
    for (SimNode other : cluster.nodes) {
      network.cut(lonely, other.number);
      network.cut(other.number, lonely);
    }
    later(network::heal);
  }

  void scheduleLostRows(long nanos) {
    timeline.after(
        timeline.between(0, nanos),
        () -> {
          SimNode node = anyNode();
          node.crash();
          node.loseRows();
          node.start();
        });
  }

  private void lose() {
    network.lossChance = timeline.random.nextDouble() * 0.4;
    later(network::heal);
  }

  private void jumpClock() {
    SimNode node = anyNode();
    if (clockIsOff || node.process == null || !node.process.node.clock().hasWitness()) {
      return;
    }
    clockIsOff = true;
    node.skewMicros =
        (timeline.chance(0.5) ? 1 : -1) * (timeline.chance(0.5) ? 5_000_000L : 3_600_000_000L);
    later(() -> driftClock(node));
  }

  private void driftClock(SimNode node) {
    node.skewMicros = timeline.between(-100_000, 100_000);
  }

  private SimNode anyNode() {
    return cluster.nodes.get(timeline.random.nextInt(cluster.nodes.size()));
  }

  private void later(Runnable undo) {
    timeline.after(duration(), undo);
  }

  private long duration() {
    return timeline.between(
        10 * Timeline.MILLIS, timeline.chance(0.5) ? 500 * Timeline.MILLIS : 5 * Timeline.SECONDS);
  }
}
