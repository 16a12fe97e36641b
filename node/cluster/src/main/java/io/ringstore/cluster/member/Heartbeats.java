package io.ringstore.cluster.member;

import com.google.common.primitives.Ints;
import io.ringstore.peer.v1.Heartbeat;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.time.ClusterClock;
import io.ringstore.routing.time.Loop;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks every peer, twice a second, whether it is there. The answers give liveness, clock samples,
 * news of later epochs and disk generations. The control loop owns it.
 */
public final class Heartbeats {
  private static final Logger log = LoggerFactory.getLogger(Heartbeats.class);
  private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** Keeps the rate at which a node sends heartbeats level in a large cluster. */
  private static final long NANOS_PER_PEER = TimeUnit.MILLISECONDS.toNanos(10);

  /** A broken link counts at once. Silence takes longer, since a pause is not a failure. */
  private static final Duration SILENCE = Duration.ofSeconds(3);

  private final Messenger messenger;
  private final Loop loop;
  private final Membership membership;
  private final ClusterClock clock;
  private final Generations generations;
  private final Map<Integer, Long> heardNanos = new HashMap<>();
  private final Set<Integer> untried = new HashSet<>();
  private final CompletableFuture<Boolean> introduced = new CompletableFuture<>();
  private final Map<Integer, Long> epochs = new HashMap<>();
  private final Set<Integer> probing = new HashSet<>();
  private final Set<Integer> rechecked = new HashSet<>();

  public Heartbeats(
      Messenger messenger, Membership membership, ClusterClock clock, Generations generations) {
    this.messenger = messenger;
    this.loop = messenger.loop();
    this.membership = membership;
    this.clock = clock;
    this.generations = generations;
  }

  /**
   * The future completes once each peer has answered or failed to, and the node has the newest
   * epoch that any of them named. Until then it cannot judge its clock, its schema or its disk.
   */
  public CompletableFuture<Boolean> start() {
    untried.addAll(Ints.asList(membership.peers()));
    membership.onChange(
        () -> loop.execute(() -> Arrays.stream(membership.peers()).forEach(this::probeIfDown)));
    beat();
    return introduced;
  }

  public Heartbeat answer(int peer, Heartbeat heartbeat) {
    learn(peer, heartbeat);
    probeIfDown(peer);
    return describeTo(peer);
  }

  /**
   * A peer that has just come should not wait for the next round. Once a round is enough: two nodes
   * that hear each other's questions but no answers would otherwise never stop.
   */
  private void probeIfDown(int peer) {
    if (!membership.isAlive(peer)
        && membership.metadata().findMember(peer) != null
        && probing.add(peer)) {
      probe(peer);
    }
  }

  /** Asks a peer whose link broke at once. If it is dead, the new link fails and says so. */
  public void recheck(int peer) {
    if (rechecked.add(peer)) {
      probe(peer);
    }
  }

  private void beat() {
    if (generations.isRetired()) {
      return;
    }
    int[] peers = membership.peers();
    probing.clear();
    rechecked.clear();
    for (int peer : peers) {
      probe(peer);
    }
    checkIntroduced();
    loop.schedule(Math.max(INTERVAL_NANOS, peers.length * NANOS_PER_PEER), this::beat);
  }

  private void probe(int peer) {
    long sent = loop.nanoTime();
    Background.watch(
        log,
        "A heartbeat",
        messenger
            .call(peer, Request.newBuilder().setHeartbeat(describeTo(peer)), SILENCE)
            .thenAccept(reply -> onReply(peer, reply, sent)));
  }

  private void onReply(int peer, Reply reply, long sentNanos) {
    long now = loop.nanoTime();
    if (reply.getVerdict() == Verdict.REMOVED) {
      generations.retire(Retirement.REMOVED);
    } else if (reply.hasHeartbeat()) {
      heardNanos.put(peer, now);
      clock.sample(peer, reply.getHeartbeat().getWallMicros(), sentNanos, now);
      learn(peer, reply.getHeartbeat());
      setAlive(peer, true);
    } else if (heardNanos.getOrDefault(peer, sentNanos) - sentNanos <= 0
        || now - sentNanos < SILENCE.toNanos()) {
      setAlive(peer, false);
    }
    untried.remove(peer);
    checkIntroduced();
  }

  private void learn(int peer, Heartbeat heartbeat) {
    generations.onHeartbeat(peer, heartbeat);
    if (heartbeat.getEpoch() > membership.metadata().epoch()) {
      epochs.put(peer, heartbeat.getEpoch());
      membership.catchUp(peer);
    }
  }

  private void setAlive(int peer, boolean alive) {
    if (membership.isAlive(peer) != alive && !membership.metadata().shutsOut(peer)) {
      membership.setAlive(peer, alive);
      log.info("{} is {}", membership.metadata().nameOf(peer), alive ? "up" : "down");
    }
  }

  private void checkIntroduced() {
    if (introduced.isDone() || !untried.isEmpty() || generations.isRetired()) {
      return;
    }
    long epoch = membership.metadata().epoch();
    if (epochs.entrySet().stream()
        .noneMatch(peer -> peer.getValue() > epoch && membership.isAlive(peer.getKey()))) {
      introduced.complete(true);
    }
  }

  private Heartbeat describeTo(int peer) {
    return generations
        .describeTo(peer)
        .setEpoch(membership.metadata().epoch())
        .setWallMicros(clock.wallMicros())
        .build();
  }
}
