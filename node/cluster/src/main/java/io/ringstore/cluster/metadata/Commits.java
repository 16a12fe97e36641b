package io.ringstore.cluster.metadata;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.cluster.member.Membership;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.CommandResult;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.v1.Member;
import io.ringstore.v1.Reason;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.random.RandomGenerator;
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

  /** One change at a time, since each would only overtake the others. */
  private CompletableFuture<?> last = completedFuture(true);

  private int queued;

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
  }

  /**
   * Gives the metadata as the change left it, or fails with a {@link Refusal}.
   *
   * @param change makes the command, off the loop, and again if another change gets in first
   */
  public CompletableFuture<Metadata> make(Function<Metadata, Command.Builder> change) {
    if (queued >= QUEUED) {
      throw new Refusal(Reason.OVERLOADED, "overloaded: too many metadata changes are waiting");
    }
    queued++;
    CompletableFuture<Metadata> made =
        last.thenComposeAsync(turn -> attempt(change, ATTEMPTS), messenger.loop());
    last = made.handleAsync((metadata, error) -> queued--, messenger.loop());
    return made;
  }

  /** Has every live member adopt a state. Gives those that did not confirm it. */
  public CompletableFuture<List<Integer>> spread(ClusterState state) {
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
        members.stream()
            .map(
                member ->
                    messenger.call(
                        member, Request.newBuilder().setInstallMetadata(state), INSTALL_TIMEOUT))
            .toList();
    return CompletableFuture.allOf(installs.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            done ->
                IntStream.range(0, members.size())
                    .filter(i -> installs.get(i).join().getVerdict() != Verdict.DONE)
                    .mapToObj(members::get)
                    .toList());
  }

  private CompletableFuture<Metadata> attempt(
      Function<Metadata, Command.Builder> change, int attempts) {
    Metadata base = membership.metadata();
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
    return completedFuture(base)
        .thenComposeAsync(
            metadata ->
                log.submit(
                    change
                        .apply(metadata)
                        .setId(id)
                        .setBaseEpoch(metadata.epoch())
                        .setFeatureLevel(metadata.state().getFeatureLevel())
                        .build()),
            background)
        .thenComposeAsync(result -> settle(result, base, change, attempts), messenger.loop());
  }

  private CompletableFuture<Metadata> settle(
      CommandResult result,
      Metadata base,
      Function<Metadata, Command.Builder> change,
      int attempts) {
    if (result.hasFailure()) {
      throw new Refusal(result.getFailure());
    }
    if (result.hasState()) {
      // A member that misses this is refused as out of date until a heartbeat has it catch up.
      return spread(result.getState())
          .thenApplyAsync(missed -> base.advance(result.getState()), background);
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
