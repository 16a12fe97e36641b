package io.ringstore.server.raft;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Admits this member's submissions and drives them, all on one thread. Thread-safe. */
final class Submissions {
  private static final int MAX_WAITING = 128;
  private static final long RETRY_MILLIS = 25;
  private static final String STOPPING = "the node is stopping";

  private final Roster roster;
  private final RaftEndpoint local;
  private final Set<Submission> waiting = ConcurrentHashMap.newKeySet();

  /** After close, it drops the answers that still arrive. */
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1,
          new ThreadFactoryBuilder().setNameFormat("raft-submit").setDaemon(true).build(),
          new ThreadPoolExecutor.DiscardPolicy());

  private volatile @Nullable VoterCalls calls;

  Submissions(Roster roster, RaftEndpoint local) {
    this.roster = roster;
    this.local = local;
    thread.setRemoveOnCancelPolicy(true);
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  /** Lets submissions proceed, also those that were made earlier. */
  void open(Group group) {
    calls = new VoterCalls(group, roster, local, thread);
  }

  synchronized CompletableFuture<ByteString> submit(ByteString command, Duration timeout) {
    if (thread.isShutdown() || waiting.size() >= MAX_WAITING) {
      String cause = thread.isShutdown() ? STOPPING : "too many metadata changes are waiting";
      return CompletableFuture.failedFuture(new RaftUnavailableException(cause, false));
    }
    Submission submission = new Submission(roster, command);
    waiting.add(submission);
    Future<?> retries =
        thread.scheduleWithFixedDelay(
            () -> advance(submission), 0, RETRY_MILLIS, TimeUnit.MILLISECONDS);
    Future<?> expiry =
        thread.schedule(submission::expire, timeout.toMillis(), TimeUnit.MILLISECONDS);
    var unused =
        submission
            .result()
            .whenComplete(
                (result, failure) -> {
                  waiting.remove(submission);
                  retries.cancel(false);
                  expiry.cancel(false);
                });
    return submission.result();
  }

  synchronized void close() {
    thread.execute(() -> List.copyOf(waiting).forEach(submission -> submission.fail(STOPPING)));
    thread.shutdown();
  }

  private void advance(Submission submission) {
    VoterCalls open = calls;
    if (open != null) {
      submission.seekLeader(open);
    }
  }
}
