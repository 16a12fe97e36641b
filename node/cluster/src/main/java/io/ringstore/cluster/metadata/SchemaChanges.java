package io.ringstore.cluster.metadata;

import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.CommandResult;
import io.ringstore.peer.v1.Request;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.v1.Member;
import io.ringstore.v1.Reason;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;

/** Commits schema changes, and sees that every live node serves them. The control loop owns it. */
public final class SchemaChanges {
  private static final Duration INSTALL_TIMEOUT = Duration.ofSeconds(5);

  private final Messenger messenger;
  private final MetadataLog log;
  private final RandomGenerator random;

  public SchemaChanges(Messenger messenger, MetadataLog log, RandomGenerator random) {
    this.messenger = messenger;
    this.log = log;
    this.random = random;
  }

  /** Gives the metadata as the change left it, or fails with a {@link Refusal}. */
  public CompletableFuture<Metadata> make(Command.Builder change) {
    ClusterView view = messenger.view();
    List<Member> voters = view.metadata().members().stream().filter(Member::getVoter).toList();
    long alive = voters.stream().filter(voter -> view.isAlive(voter.getNumber())).count();
    if (2 * alive <= voters.size()) {
      return CompletableFuture.failedFuture(
          new Refusal(
              Reason.METADATA_UNAVAILABLE,
              "a schema change needs %d of the %d metadata voters, but %d are alive",
              voters.size() / 2 + 1,
              voters.size(),
              alive));
    }
    Command command =
        change
            .setId(random.nextLong())
            .setFeatureLevel(view.metadata().state().getFeatureLevel())
            .build();
    return log.submit(command).thenComposeAsync(this::spread, messenger.loop());
  }

  /** A member that misses this is refused as out of date until a heartbeat has it catch up. */
  private CompletableFuture<Metadata> spread(CommandResult result) {
    if (result.hasFailure()) {
      throw new Refusal(result.getFailure());
    }
    ClusterState state = result.getState();
    CompletableFuture<?>[] installs =
        state.getCluster().getMembersList().stream()
            .filter(member -> messenger.view().isAlive(member.getNumber()))
            .map(
                member ->
                    messenger.call(
                        member.getNumber(),
                        Request.newBuilder().setInstallMetadata(state),
                        INSTALL_TIMEOUT))
            .toArray(CompletableFuture<?>[]::new);
    return CompletableFuture.allOf(installs)
        .thenApply(done -> messenger.view().metadata().advance(state));
  }
}
