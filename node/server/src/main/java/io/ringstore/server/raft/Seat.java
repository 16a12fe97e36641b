package io.ringstore.server.raft;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.protobuf.ByteString;
import io.ringstore.peer.v1.RaftProbeResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs this member's voter for as long as the group may need it. Thread-safe.
 *
 * <p>To run a voter too many is always safe, so any sign of need starts one: a stored log, the
 * node's list, or a call from another voter. Only the leader's word stops it. Its files then stay,
 * since a voter that forgot its votes and entries could help an old configuration to a majority.
 */
final class Seat {
  private record Running(Voter voter, Steering steering) {}

  private static final Logger log = LoggerFactory.getLogger(Seat.class);
  private static final long ROUND_MILLIS = 250;
  private static final Duration BETWEEN_STARTS = Duration.ofSeconds(1);

  private final Path dir;
  private final Group group;
  private final Machine machine;
  private final Roster roster;
  private final RaftEndpoint endpoint;
  private final VoterCalls calls;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("raft-seat").setDaemon(true).build());

  private volatile boolean needed;

  // Guarded by this.
  private final Stopwatch sinceStart = Stopwatch.createUnstarted();
  private @Nullable Running running;
  private @Nullable ByteString foundingState;

  /** The failure of the last round, which is not logged again. The seat's thread owns it. */
  private String lastFailure = "";

  Seat(Path dir, Group group, Machine machine, Roster roster, RaftEndpoint endpoint) {
    this.dir = dir;
    this.group = group;
    this.machine = machine;
    this.roster = roster;
    this.endpoint = endpoint;
    calls = new VoterCalls(group, roster, endpoint, Runnable::run);
    needed = group.founders().contains(group.self()) || Files.exists(Voter.storage(dir, group));
  }

  /** Blocks until the voter, if one is needed now, has recovered its log. A failure is retried. */
  void start() throws IOException {
    endpoint.open(group.recipient(group.self()), () -> needed = true);
    try {
      keepRunning();
    } finally {
      var unused =
          thread.scheduleWithFixedDelay(
              this::round, ROUND_MILLIS, ROUND_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  boolean isVoting() {
    return needed || isWanted();
  }

  synchronized void close() {
    // No interrupt: it would close a file channel under Ratis.
    thread.shutdown();
    stopVoter();
  }

  private boolean isWanted() {
    return roster.wanted().contains(group.self());
  }

  private void round() {
    try {
      Running current = keepRunning();
      if (current != null) {
        current.steering().advance();
        if (!isWanted() && isReleased(current.voter())) {
          log.info("This node is not a metadata voter any more");
          stopVoter();
          needed = false;
        }
      }
      lastFailure = "";
    } catch (IOException | RuntimeException e) {
      if (!thread.isShutdown() && !e.toString().equals(lastFailure)) {
        log.warn("The metadata voter in {} failed, and will try again", dir, e);
      }
      lastFailure = e.toString();
    }
  }

  /** Ratis closes a server that times out while its own log leaves it out of the configuration. */
  private synchronized @Nullable Running keepRunning() throws IOException {
    if (running != null && running.voter().alive()) {
      return running;
    }
    stopVoter();
    if (thread.isShutdown() || !isVoting()) {
      return null;
    }
    needed = true;
    if (sinceStart.isRunning() && sinceStart.elapsed().compareTo(BETWEEN_STARTS) < 0) {
      return null;
    }
    sinceStart.reset().start();
    if (foundingState == null) {
      foundingState = machine.snapshot();
    } else {
      machine.restore(foundingState);
    }
    Voter voter = Voter.start(dir, group, machine);
    running = new Running(voter, new Steering(group.self(), voter, calls, roster));
    endpoint.serve(voter);
    return running;
  }

  /**
   * Ratis never sends a voter the entry that removes it, so it has to ask. A leader from before
   * this voter's last entry has been deposed, and may not know that it was added.
   */
  private boolean isReleased(Voter voter) {
    return calls.probeAll(roster.possibleLeaders()).values().stream()
        .filter(RaftProbeResponse::hasNeeds)
        .map(RaftProbeResponse::getNeeds)
        .anyMatch(
            needs ->
                needs.getTerm() >= voter.lastEntryTerm()
                    && !needs.getMembersList().contains(group.self()));
  }

  private synchronized void stopVoter() {
    Running stopping = running;
    running = null;
    endpoint.serve(null);
    if (stopping != null) {
      stopping.voter().close();
    }
  }
}
