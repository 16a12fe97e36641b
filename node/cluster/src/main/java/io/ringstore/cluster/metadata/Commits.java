package io.ringstore.cluster.metadata;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.cluster.member.Futures;
import io.ringstore.cluster.member.Membership;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.CommandResult;
import io.ringstore.peer.v1.MetadataUpdate;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.v1.Member;
import io.ringstore.v1.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Commits changes to the metadata, and sees that every live node serves them. The control loop owns
 * it.
 */
public final class Commits {
  private static final Duration INSTALL_TIMEOUT = Duration.ofSeconds(5);
  private static final int ATTEMPTS = 100;
  private static final int QUEUED = 1_000;

  private final Messenger messenger;
  private final Membership membership;
  private final MetadataLog log;
  private final RandomGenerator random;
  private final Executor background;

  private final Turns turns;
  private final Mandate mandate;

  /** The metadata as a change left it, and the members that are not known to serve it yet. */
  public record Made(Metadata metadata, List<Integer> unconfirmed) {}

  /** One change at a time, since each would only overtake the others. */
  private static final class Turns {
    CompletableFuture<?> last = completedFuture(true);
    int queued;
  }

  public Commits(
      Messenger messenger,
      Membership membership,
      MetadataLog log,
      RandomGenerator random,
      Executor background) {
    this.messenger = messenger;
    this.membership = membership;
    this.log = log;
    this.random = random;
    this.background = background;
    this.turns = new Turns();
    this.mandate = Mandate.OWN;
  }

  private Commits(Commits all, Mandate mandate) {
    this.messenger = all.messenger;
    this.membership = all.membership;
    this.log = all.log;
    this.random = all.random;
    this.background = all.background;
    this.turns = all.turns;
    this.mandate = mandate;
  }

  /** The same queue, for changes that are refused if their mandate ends while they wait in it. */
  public Commits under(Mandate mandate) {
    return new Commits(this, mandate);
  }

  /**
   * Gives the metadata as the change left it, or fails with a {@link Refusal}.
   *
   * @param change makes the command, off the loop, and again if another change gets in first
   */
  public CompletableFuture<Metadata> make(Function<Metadata, Command.Builder> change) {
    return makeAndConfirm(change).thenApply(Made::metadata);
  }

  /** The same as {@link #make}, for a caller that must know where the change is in force. */
  public CompletableFuture<Made> makeAndConfirm(Function<Metadata, Command.Builder> change) {
    if (turns.queued >= QUEUED) {
      throw new Refusal(Reason.OVERLOADED, "overloaded: too many metadata changes are waiting");
    }
    turns.queued++;
    CompletableFuture<Made> made =
        turns.last.thenComposeAsync(turn -> attempt(change, ATTEMPTS), messenger.loop());
    turns.last = made.handleAsync((metadata, error) -> turns.queued--, messenger.loop());
    return made;
  }

  /**
   * Has every live member adopt a state that no log has decided. Gives the members that did not
   * confirm it.
   */
  public CompletableFuture<List<Integer>> spread(ClusterState state) {
    mandate.check(membership.metadata());
    return install(state, Updates.whole(state));
  }

  private CompletableFuture<List<Integer>> install(ClusterState state, MetadataUpdate update) {
    // Also the members that the state removes, so that they learn of it.
    List<Integer> members =
        Stream.concat(
                membership.metadata().members().stream(),
                state.getCluster().getMembersList().stream())
            .map(Member::getNumber)
            .distinct()
            .filter(membership::isAlive)
            .toList();
    List<CompletableFuture<Reply>> installs =
        members.stream().map(member -> install(member, state, update)).toList();
    return Futures.allAsList(installs)
        .thenApply(
            replies -> {
              Set<Integer> confirmed =
                  IntStream.range(0, members.size())
                      .filter(i -> replies.get(i).getVerdict() == Verdict.DONE)
                      .mapToObj(members::get)
                      .collect(Collectors.toSet());
              return state.getCluster().getMembersList().stream()
                  .filter(member -> !member.getFenced() && !confirmed.contains(member.getNumber()))
                  .map(Member::getNumber)
                  .toList();
            });
  }

  /** A member that has missed an earlier change gets the whole state after all. */
  private CompletableFuture<Reply> install(int member, ClusterState state, MetadataUpdate update) {
    return messenger
        .call(member, Request.newBuilder().setInstallMetadata(update), INSTALL_TIMEOUT)
        .thenCompose(
            reply ->
                reply.getVerdict() == Verdict.BEHIND && update.hasCommand()
                    ? install(member, state, Updates.whole(state))
                    : completedFuture(reply));
  }

  private CompletableFuture<Made> attempt(
      Function<Metadata, Command.Builder> change, int attempts) {
    Metadata base = membership.metadata();
    mandate.check(base);
    List<Member> voters = base.members().stream().filter(Member::getVoter).toList();
    long alive = voters.stream().filter(voter -> membership.isAlive(voter.getNumber())).count();
    if (2 * alive <= voters.size()) {
      throw new Refusal(
          Reason.METADATA_UNAVAILABLE,
          "a change needs %d of the %d metadata voters, but %d are alive; if the others are lost for good, see: ringstore cluster recover",
          voters.size() / 2 + 1,
          voters.size(),
          alive);
    }
    long id = random.nextLong();
    return CompletableFuture.supplyAsync(
            () ->
                change
                    .apply(base)
                    .setId(id)
                    .setBaseEpoch(base.epoch())
                    .setFeatureLevel(base.state().getFeatureLevel())
                    .build(),
            background)
        .thenComposeAsync(
            command ->
                log.submit(command)
                    .thenComposeAsync(
                        result -> settle(command, result, base, change, attempts),
                        messenger.loop()),
            background);
  }

  private CompletableFuture<Made> settle(
      Command command,
      CommandResult result,
      Metadata base,
      Function<Metadata, Command.Builder> change,
      int attempts) {
    if (result.hasFailure()) {
      throw new Refusal(result.getFailure());
    }
    if (result.hasState()) {
      // A member that misses this is refused as out of date until a heartbeat has it catch up.
      MetadataUpdate update =
          MetadataUpdate.newBuilder()
              .setEpoch(result.getState().getCluster().getEpoch())
              .setCommand(command)
              .build();
      return install(result.getState(), update)
          .thenApplyAsync(missed -> new Made(base.advance(result.getState()), missed), background);
    }
    if (attempts == 1) {
      throw new Refusal(
          Reason.OVERLOADED, "overloaded: other metadata changes kept getting in first");
    }
    return membership
        .install(result.getOvertaken())
        .thenComposeAsync(installed -> attempt(change, attempts - 1), messenger.loop());
  }
}
