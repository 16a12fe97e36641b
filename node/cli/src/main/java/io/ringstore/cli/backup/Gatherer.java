package io.ringstore.cli.backup;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.client.BackupClient;
import io.ringstore.v1.BackupManifest.Coverage;
import io.ringstore.v1.GatherWritesRequest;
import io.ringstore.v1.GatherWritesResponse;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Has the cluster gather its writes, and knows how far that succeeded. Thread-safe. */
final class Gatherer {
  private final BackupClient client;
  private final GatherWritesRequest request;
  private final boolean acceptQuorum;
  private final Retries retries;
  private final Consumer<String> notes;
  private Coverage coverage = Coverage.EVERY_WRITE;
  private long plan;

  /** {@code client} waits as long as a repair takes. */
  Gatherer(
      BackupClient client,
      String scope,
      boolean acceptQuorum,
      Retries retries,
      Consumer<String> notes) {
    this.client = client;
    this.request = GatherWritesRequest.newBuilder().setScope(scope).build();
    this.acceptQuorum = acceptQuorum;
    this.retries = retries;
    this.notes = notes;
  }

  /** Gives the schema to back up. */
  synchronized GatherWritesResponse begin() {
    return gather(false);
  }

  /** Gathers again, unless another thread has done so since this one asked for {@link #plan}. */
  synchronized void afterPlan(long ended) {
    if (plan == ended) {
      gather(true);
    }
  }

  synchronized long plan() {
    return plan;
  }

  synchronized Coverage coverage() {
    return coverage;
  }

  @CanIgnoreReturnValue
  private GatherWritesResponse gather(boolean underWay) {
    Predicate<String> pause = retries.newWait();
    while (true) {
      GatherWritesResponse response = retries.call(() -> client.gatherWrites(request));
      List<String> down = response.getDownList();
      String trouble =
          down.isEmpty()
              ? response.getObstacle()
              : String.join(", ", down) + (down.size() == 1 ? " is down" : " are down");
      if (trouble.isEmpty()) {
        plan = response.getPlan();
        return response;
      }
      boolean worthWaiting = down.isEmpty() || (underWay && !acceptQuorum);
      if (!worthWaiting || !pause.test(trouble)) {
        settleForQuorum(trouble);
        return response;
      }
    }
  }

  private void settleForQuorum(String trouble) {
    if (!acceptQuorum) {
      throw new CommandException(
          trouble
              + ", so writes at one, local-one or local-quorum could be missed; try again later, or add --accept-quorum to settle for the quorum writes");
    }
    notes.accept("Settling for the quorum writes: " + trouble + ".");
    coverage = Coverage.QUORUM_WRITES;
    plan = 0;
  }
}
