package io.ringstore.cluster.member;

import io.ringstore.peer.v1.Heartbeat;
import io.ringstore.peer.v1.NodeRecord;
import io.ringstore.routing.time.Loop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices a disk that has gone back in time, such as a restored image, which would bring back
 * deleted rows and forget acknowledged ones. The disk holds a counter that peers remember; a peer
 * that knows a greater one than the disk does gives it away. The control loop owns it.
 */
public final class Generations {
  private static final Logger log = LoggerFactory.getLogger(Generations.class);
  private static final long STEP_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final NodeFiles files;
  private final Loop loop;
  private final Consumer<Retirement> onRetired;
  private final NodeRecord.Builder record;

  /** Only what is already on disk is ever announced. */
  private long announced;

  private long nextStepNanos;

  public Generations(
      NodeRecord stored, NodeFiles files, Loop loop, Consumer<Retirement> onRetired) {
    this.record = stored.toBuilder();
    this.files = files;
    this.loop = loop;
    this.onRetired = onRetired;
    this.announced = stored.getGeneration();
    this.nextStepNanos = loop.nanoTime();
  }

  public boolean isRetired() {
    return record.getOutdated() || record.getRemoved();
  }

  /** Takes this node out of service for good. */
  public void retire(Retirement why) {
    if (!isRetired()) {
      record.setOutdated(why == Retirement.OUTDATED).setRemoved(why == Retirement.REMOVED);
      onRetired.accept(why);
    }
  }

  /** What to store so that the node stays refused after a restart. */
  public NodeRecord record() {
    return record.build();
  }

  Heartbeat.Builder describeTo(int peer) {
    return Heartbeat.newBuilder()
        .setGeneration(announced)
        .setYourGeneration(record.getPeerGenerationsOrDefault(peer, 0));
  }

  void onHeartbeat(int peer, Heartbeat heartbeat) {
    if (heartbeat.getYourGeneration() > announced) {
      retire(Retirement.OUTDATED);
      return;
    }
    if (heartbeat.getGeneration() > record.getPeerGenerationsOrDefault(peer, 0)) {
      record.putPeerGenerations(peer, heartbeat.getGeneration());
    }
    // Only once a peer knows the last step, so that a copy cannot catch up while it is alone.
    if (heartbeat.getYourGeneration() == announced
        && loop.nanoTime() - nextStepNanos >= 0
        && !isRetired()) {
      nextStepNanos = loop.nanoTime() + STEP_NANOS;
      NodeRecord next = record.setGeneration(announced + 1).build();
      Background.watch(
          log,
          "Saving the node's record",
          CompletableFuture.runAsync(() -> files.save(next), files.thread())
              .thenRunAsync(() -> announced = next.getGeneration(), loop));
    }
  }
}
