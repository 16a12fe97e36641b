package io.ringstore.cluster.backup;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Throwables;
import io.ringstore.cluster.member.Membership;
import io.ringstore.cluster.member.Routine;
import io.ringstore.cluster.metadata.Commits;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.Restore;
import io.ringstore.routing.time.Loop;
import io.ringstore.v1.RestoreId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Abandons the restores whose commands have died. Every node times them on its monotonic clock, and
 * the live one with the lowest number acts. The control loop owns it.
 */
final class RestoreLeases {
  private static final Logger log = LoggerFactory.getLogger(RestoreLeases.class);
  private static final long LEASE_NANOS = TimeUnit.MINUTES.toNanos(5);
  private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(20);

  private final Loop loop;
  private final Membership membership;
  private final Commits commits;

  /** By the epoch of the renewal, which no two restores share. */
  private final Map<Long, Long> firstSeenNanos = new HashMap<>();

  RestoreLeases(Loop loop, Membership membership, Commits commits) {
    this.loop = loop;
    this.membership = membership;
    this.commits = commits;
  }

  void start() {
    new Routine(loop, () -> PAUSE_NANOS, this::abandonOne).start();
  }

  private CompletableFuture<?> abandonOne() {
    List<Restore> restores = membership.metadata().state().getRestoresList();
    long now = loop.nanoTime();
    firstSeenNanos.keySet().retainAll(restores.stream().map(Restore::getRenewedEpoch).toList());
    boolean leads =
        Arrays.stream(membership.peers())
            .noneMatch(peer -> peer < membership.self() && membership.isAlive(peer));
    for (Restore restore : restores) {
      long since = firstSeenNanos.computeIfAbsent(restore.getRenewedEpoch(), epoch -> now);
      if (leads && now - since >= LEASE_NANOS) {
        return abandon(restore);
      }
    }
    return completedFuture(true);
  }

  private CompletableFuture<?> abandon(Restore restore) {
    RestoreId.Builder id = RestoreId.newBuilder().setId(restore.getId());
    String table = restore.getTables(0).getName();
    return commits
        .make(metadata -> Command.newBuilder().setAbandonRestore(id))
        .thenRun(() -> log.info("Abandoned the restore of {}, whose command has gone", table))
        .exceptionally(
            error -> {
              log.debug(
                  "Could not abandon the restore of {} yet", table, Throwables.getRootCause(error));
              return null;
            });
  }
}
