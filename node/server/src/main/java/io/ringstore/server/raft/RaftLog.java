package io.ringstore.server.raft;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.protobuf.ByteString;
import io.grpc.BindableService;
import io.grpc.Channel;
import io.ringstore.cluster.metadata.MetadataLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One member's access to the replicated log. Voters keep the log and apply it to their {@link
 * Machine}; any member can submit to it. Thread-safe.
 */
public final class RaftLog implements AutoCloseable {
  /** The size of the largest command. */
  public static final int MAX_COMMAND_BYTES = MetadataLog.COMMAND_BYTES;

  private final Path dir;
  private final IntFunction<@Nullable Channel> channels;
  private final Roster roster = new Roster();
  private final RaftEndpoint endpoint = new RaftEndpoint();
  private final Submissions submissions = new Submissions(roster, endpoint);
  private volatile @Nullable Seat seat;

  /** False once started or closed. Guarded by this. */
  private boolean fresh = true;

  /**
   * Starts no thread, touches no file and loads no Ratis class.
   *
   * @param dir a directory for the log alone
   * @param channels the channel to another member, by number, or null if it is gone or not known
   *     yet. It is asked for every call, from any thread. Its owner keeps the delay between
   *     reconnections short.
   */
  public RaftLog(Path dir, IntFunction<@Nullable Channel> channels) {
    this.dir = dir;
    this.channels = channels;
  }

  /** The service to register on the node's gRPC server. Its handlers never block. */
  public BindableService service() {
    return endpoint;
  }

  /**
   * Joins the group. A member that is or was a voter creates or recovers its log, and this blocks
   * until it has; it does not wait for a leader. Any other member does not use the machine until it
   * is wanted as a voter.
   *
   * @param clusterId names the group; calls that are meant for another are refused
   * @param founders the group's first configuration, the same on every member and at every start
   * @throws UncheckedIOException if the log cannot be opened; it goes on trying until closed
   * @throws IllegalStateException if this was started or closed before
   */
  public synchronized void start(
      UUID clusterId, int self, List<Integer> founders, Machine machine) {
    checkArgument(!founders.isEmpty(), "a log needs at least one voter");
    checkState(fresh, "the log was already started or closed");
    fresh = false;
    Group group = new Group(clusterId, self, List.copyOf(founders), channels);
    roster.found(group.founders());
    submissions.open(group);
    Seat taken = new Seat(dir, group, machine, roster, endpoint);
    seat = taken;
    try {
      taken.start();
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot open the metadata log in " + dir + ": " + e.getMessage(), e);
    }
  }

  /**
   * Passes on the node's latest view, which may be ahead of the log or behind it. Never blocks, and
   * may be called before or during {@link #start}.
   *
   * <p>A member that is wanted runs a voter. The leader adds and removes voters one at a time until
   * it has those of {@link Machine#wantedVoters}. It adds only those that answer, and keeps an
   * unwanted one that works until another has taken its place.
   *
   * @param members where else to look for the leader
   */
  public void follow(List<Integer> wantedVoters, List<Integer> members) {
    checkArgument(!wantedVoters.isEmpty(), "a log needs at least one voter");
    roster.follow(wantedVoters, members);
  }

  /**
   * Whether the group may still need this member. False once it has started, is not wanted, and
   * either never ran a voter or has the leader's word that it is out of the committed
   * configuration. Never blocks.
   */
  public boolean isVoting() {
    Seat taken = seat;
    return taken == null || taken.isVoting();
  }

  /**
   * Sends a command to whichever voter leads, again and again until the timeout. Never blocks, and
   * may be called before {@link #start}.
   *
   * <p>The future completes, on a thread that must not be blocked, with the leader's result of
   * {@link Machine#apply} once a majority has synced the command; this member's machine may not
   * have seen it yet. Otherwise it fails with a {@link RaftUnavailableException}.
   *
   * @throws IllegalArgumentException if the command is larger than {@link #MAX_COMMAND_BYTES}
   */
  public CompletableFuture<ByteString> submit(ByteString command, Duration timeout) {
    checkArgument(
        command.size() <= MAX_COMMAND_BYTES,
        "a metadata command of %s bytes is over the limit of %s",
        command.size(),
        MAX_COMMAND_BYTES);
    return submissions.submit(command, timeout);
  }

  /** Fails the waiting submissions, and blocks until a start has ended and the voter stopped. */
  @Override
  public synchronized void close() {
    fresh = false;
    submissions.close();
    endpoint.close();
    Seat taken = seat;
    if (taken != null) {
      taken.close();
    }
  }
}
