package io.ringstore.server.raft;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.protobuf.ByteString;
import io.grpc.BindableService;
import io.grpc.Channel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;

/**
 * One member's access to the replicated log. Voters keep the log and apply it to their {@link
 * Machine}; any member can submit to it. Thread-safe.
 */
public final class RaftLog implements AutoCloseable {
  /** The size of the largest command. */
  public static final int MAX_COMMAND_BYTES = 1_000_000;

  private final Path dir;
  private final IntFunction<Channel> channels;
  private final RaftEndpoint endpoint = new RaftEndpoint();
  private final Submissions submissions = new Submissions(endpoint);

  /** False once started or closed. Guarded by this. */
  private boolean fresh = true;

  /**
   * Starts no thread, touches no file and loads no Ratis class.
   *
   * @param dir a directory for the log alone
   * @param channels the channel to another member, by number. It is asked for every call, from any
   *     thread. Its owner keeps the delay between reconnections short.
   */
  public RaftLog(Path dir, IntFunction<Channel> channels) {
    this.dir = dir;
    this.channels = channels;
  }

  /** The service to register on the node's gRPC server. Its handlers never block. */
  public BindableService service() {
    return endpoint;
  }

  /**
   * Joins the group. A voter creates or recovers its log, and this blocks until it has; it does not
   * wait for a leader. Any other member only learns where to submit, and never uses the machine.
   *
   * @throws UncheckedIOException if the log cannot be opened
   * @throws IllegalStateException if this was started or closed before
   */
  public synchronized void start(UUID clusterId, int self, List<Integer> voters, Machine machine) {
    checkArgument(!voters.isEmpty(), "a log needs at least one voter");
    checkState(fresh, "the log was already started or closed");
    fresh = false;
    Group group = new Group(clusterId, self, List.copyOf(voters), channels);
    submissions.open(group);
    if (voters.contains(self)) {
      try {
        endpoint.serve(Voter.start(dir, group, machine));
      } catch (IOException e) {
        throw new UncheckedIOException(
            "cannot open the metadata log in " + dir + ": " + e.getMessage(), e);
      }
    }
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
  }
}
