package io.ringstore.server.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.ringstore.cluster.member.Background;
import io.ringstore.cluster.member.Membership;
import io.ringstore.cluster.metadata.MetadataLog;
import io.ringstore.cluster.metadata.Transition;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.CommandResult;
import io.ringstore.server.raft.Machine;
import io.ringstore.server.raft.RaftLog;
import io.ringstore.server.raft.RaftUnavailableException;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Member;
import io.ringstore.v1.Reason;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The metadata log on Ratis, and the state machine that its voters run. */
public final class RaftMetadataLog implements MetadataLog {
  private static final Logger log = LoggerFactory.getLogger(RaftMetadataLog.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  private final RaftLog raft;

  public RaftMetadataLog(RaftLog raft) {
    this.raft = raft;
  }

  /** Blocks while a voter recovers its log. */
  public void start(Membership membership) {
    Metadata metadata = membership.metadata();
    ClusterState state = metadata.state();
    Runnable follow = () -> follow(membership);
    membership.onChange(follow);
    follow.run();
    UUID group =
        UUID.nameUUIDFromBytes(
            (state.getCluster().getId() + "/" + state.getLogGeneration()).getBytes(UTF_8));
    raft.start(
        group,
        membership.self(),
        state.getLogFoundersList(),
        new MetadataMachine(metadata, membership));
  }

  private synchronized void follow(Membership membership) {
    Metadata metadata = membership.metadata();
    raft.follow(
        voters(metadata),
        metadata.members().stream()
            .filter(member -> !member.getFenced())
            .map(Member::getNumber)
            .toList());
  }

  private static List<Integer> voters(Metadata metadata) {
    return metadata.members().stream().filter(Member::getVoter).map(Member::getNumber).toList();
  }

  @Override
  public boolean isVoting() {
    return raft.isVoting();
  }

  @Override
  public CompletableFuture<CommandResult> submit(Command command) {
    Limits.check("the change", command.getSerializedSize(), RaftLog.MAX_COMMAND_BYTES, "bytes");
    return raft.submit(command.toByteString(), TIMEOUT)
        .handle(
            (result, error) ->
                error == null
                    ? parse(CommandResult.parser(), result)
                    : unavailable(Throwables.getRootCause(error)));
  }

  private static CommandResult unavailable(Throwable cause) {
    Failure failure =
        Failures.notApplied(
            Reason.METADATA_UNAVAILABLE,
            "the metadata voters did not confirm the change: " + cause.getMessage());
    boolean notApplied =
        cause instanceof RaftUnavailableException unavailable && !unavailable.maybeApplied();
    return CommandResult.newBuilder()
        .setFailure(notApplied ? failure : Failures.unknown(failure))
        .build();
  }

  private static <T> T parse(Parser<T> parser, ByteString bytes) {
    try {
      return parser.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("the metadata log holds a malformed entry", e);
    }
  }

  /** It starts from the stored metadata: commands that this already holds replay as no change. */
  private static final class MetadataMachine implements Machine {
    private final Membership membership;
    private Metadata metadata;

    MetadataMachine(Metadata stored, Membership membership) {
      this.membership = membership;
      this.metadata = stored;
    }

    @Override
    public ByteString apply(ByteString command) {
      Transition.Step step = Transition.run(metadata, parse(Command.parser(), command));
      adopt(step.after());
      return step.result().toByteString();
    }

    @Override
    public ByteString snapshot() {
      return metadata.state().toByteString();
    }

    @Override
    public void restore(ByteString snapshot) {
      ClusterState state = parse(ClusterState.parser(), snapshot);
      if (state.getCluster().getEpoch() > metadata.epoch()) {
        adopt(metadata.advance(state));
      }
    }

    @Override
    public List<Integer> wantedVoters() {
      return voters(metadata);
    }

    private void adopt(Metadata next) {
      metadata = next;
      Background.watch(log, "Storing the metadata", membership.install(next.state()));
    }
  }
}
