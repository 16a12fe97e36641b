package io.ringstore.server.raft;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.protocol.RaftClientReply;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * While a voter leads, moves its configuration towards the wanted voters. It remembers nothing that
 * matters: any leader carries on from the configuration in its log. One thread owns it.
 */
final class Steering {
  private static final Logger log = LoggerFactory.getLogger(Steering.class);

  /** Rounds to sit out after a step failed. A hand-over holds up commands while it is tried. */
  private static final int ROUNDS_AFTER_FAILURE = 20;

  private final int self;
  private final Voter voter;
  private final VoterCalls calls;
  private final Roster roster;
  private CompletableFuture<Boolean> stepSucceeded = CompletableFuture.completedFuture(true);
  private int idleRounds;

  Steering(int self, Voter voter, VoterCalls calls, Roster roster) {
    this.self = self;
    this.voter = voter;
    this.calls = calls;
    this.roster = roster;
  }

  /** Begins the next step, if the last is over. Blocks while it finds out who is reachable. */
  void advance() throws IOException {
    if (!stepSucceeded.isDone() || (!stepSucceeded.join() && idleRounds++ < ROUNDS_AFTER_FAILURE)) {
      return;
    }
    long term = voter.term();
    if (!voter.leading()) {
      return;
    }
    Set<Integer> voters = voter.settledVoters();
    if (voters.isEmpty()) {
      return;
    }
    Set<Integer> wanted = wanted();
    Set<Integer> needed = Sets.union(voters, wanted);
    // Before any step, so that nobody is told to stop who is about to be added.
    voter.announce(term, needed);
    if (voters.equals(wanted)) {
      return;
    }
    Set<Integer> reachable = calls.probeAll(needed).keySet();
    Step step = Step.next(self, voters, wanted, reachable).orElse(null);
    if (step != null && wanted.equals(wanted()) && voter.term() == term) {
      idleRounds = 0;
      stepSucceeded =
          begin(step, voters).handle((reply, failure) -> failure == null && reply.isSuccess());
    }
  }

  /** A leader is only ready once it has applied all that earlier leaders committed. */
  private Set<Integer> wanted() {
    List<Integer> applied = voter.wantedByMachine();
    return Set.copyOf(applied.isEmpty() ? roster.wanted() : applied);
  }

  private CompletableFuture<RaftClientReply> begin(Step step, Set<Integer> voters)
      throws IOException {
    Set<Integer> next = new HashSet<>(voters);
    return switch (step.kind()) {
      case ADD -> {
        log.info("Adding member {} to the metadata voters {}", step.member(), voters);
        next.add(step.member());
        yield voter.reconfigure(voters, next);
      }
      case REMOVE -> {
        log.info("Removing member {} from the metadata voters {}", step.member(), voters);
        next.remove(step.member());
        yield voter.reconfigure(voters, next);
      }
      case HAND_OVER -> {
        log.info("Handing the lead of the metadata voters to member {}", step.member());
        yield voter.handOver(step.member());
      }
    };
  }
}
