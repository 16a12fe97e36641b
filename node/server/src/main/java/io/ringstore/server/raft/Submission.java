package io.ringstore.server.raft;

import com.google.protobuf.ByteString;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * One command on its way to the leader. The submitting thread owns it.
 *
 * <p>Every voter is asked whether it leads, each on its own so that a frozen one delays nobody, and
 * the command goes only to one that says so. A failed call cannot tell a dead peer from a lost
 * answer; asking first is what lets a cluster without a leader report "not applied".
 */
final class Submission {
  /** Rounds after which the search for a leader takes in members that are not known to vote. */
  private static final int NARROW_ROUNDS = 4;

  private final Roster roster;
  private final ByteString command;
  private final CompletableFuture<ByteString> result = new CompletableFuture<>();

  /** Voters with a call in flight. */
  private final Set<Integer> busy = new HashSet<>();

  /** Voters that answered their last call. */
  private final Set<Integer> answering = new HashSet<>();

  /** Proposals that were sent, less those that were refused before they reached a log. */
  private int doubtfulProposals;

  private int rounds;

  Submission(Roster roster, ByteString command) {
    this.roster = roster;
    this.command = command;
  }

  CompletableFuture<ByteString> result() {
    return result;
  }

  /**
   * Asks each voter that is not busy. This goes on during a proposal, since a leader that froze
   * with the command is only noticed when another has taken its place.
   */
  void seekLeader(VoterCalls calls) {
    for (int voter : rounds++ < NARROW_ROUNDS ? roster.likelyLeaders() : roster.possibleLeaders()) {
      if (busy.add(voter)) {
        calls.probe(
            voter,
            probe -> {
              answering.add(voter);
              if (probe.getLeading() && !result.isDone()) {
                propose(calls, voter);
              } else {
                busy.remove(voter);
              }
            },
            () -> onSilence(voter));
      }
    }
  }

  void expire() {
    if (rounds == 0) {
      fail("this node's metadata log has not started");
      return;
    }
    List<Integer> voters = roster.voters();
    long answers = voters.stream().filter(answering::contains).count();
    String problem =
        doubtfulProposals > 0
            ? "the metadata leader did not confirm the change in time"
            : "the metadata group has no leader";
    fail(
        "%s: %s of %s voters answer, and %s are needed"
            .formatted(problem, answers, voters.size(), voters.size() / 2 + 1));
  }

  void fail(String cause) {
    result.completeExceptionally(new RaftUnavailableException(cause, doubtfulProposals > 0));
  }

  private void propose(VoterCalls calls, int leader) {
    doubtfulProposals++;
    calls.propose(
        leader,
        command,
        response -> {
          busy.remove(leader);
          if (response.hasResult()) {
            result.complete(response.getResult());
          } else {
            doubtfulProposals--;
          }
        },
        () -> onSilence(leader));
  }

  private void onSilence(int voter) {
    busy.remove(voter);
    answering.remove(voter);
  }
}
