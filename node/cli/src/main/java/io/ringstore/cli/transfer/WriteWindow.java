package io.ringstore.cli.transfer;

import io.ringstore.client.RingstoreException;
import io.ringstore.model.key.Key;
import io.ringstore.v1.MutateRequest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/**
 * Writes rows with a bounded amount in flight, and tallies each one's fate in the input's order.
 * Neighbouring rows of a partition share a mutation. Once a write has failed, nothing more is sent.
 * Not thread-safe.
 *
 * <p>The last of duplicate keys wins: the client orders writes as they were called, and a mutation
 * applies its operations in order. A linearizable table does not go by the order of calls, so there
 * a row waits for its duplicate's answer.
 */
final class WriteWindow {
  static final int MUTATIONS_IN_FLIGHT = 1024;
  static final int ROWS_IN_FLIGHT = 4096;
  static final int BYTES_IN_FLIGHT = 8 << 20;
  private static final int MUTATION_ROWS = 100;
  private static final int MUTATION_BYTES = 64 << 10;

  private record Sent(List<RowWrite> rows, long bytes, CompletableFuture<?> result) {}

  private final MutateRequest template;
  private final Function<MutateRequest, CompletableFuture<?>> cluster;
  private final Tally tally;
  private final Queue<Sent> inFlight = new ArrayDeque<>();
  private final Set<Key> exclusiveRowsInFlight = new HashSet<>();
  private int rowsInFlight;
  private long bytesInFlight;
  private List<RowWrite> gathered = new ArrayList<>();
  private long gatheredBytes;

  /**
   * Creates an empty window.
   *
   * @param template what every request has but its partition and its operations
   * @param cluster sends a request; its result fails with {@link RingstoreException} or completes,
   *     in bounded time
   */
  WriteWindow(
      MutateRequest template, Function<MutateRequest, CompletableFuture<?>> cluster, Tally tally) {
    this.template = template;
    this.cluster = cluster;
    this.tally = tally;
  }

  /** Takes a row, waiting while the window is full. */
  void add(RowWrite row) {
    if (!gathered.isEmpty()
        && (gathered.size() == MUTATION_ROWS
            || gatheredBytes + row.bytes() > MUTATION_BYTES
            || !gathered.get(0).partition().equals(row.partition()))) {
      send();
    }
    gathered.add(row);
    gatheredBytes += row.bytes();
  }

  /** Sends what is gathered, and waits until every row is in the tally. */
  void finish() {
    if (!gathered.isEmpty()) {
      send();
    }
    while (!inFlight.isEmpty()) {
      settleOldest();
    }
  }

  private void send() {
    while (!inFlight.isEmpty()
        && (inFlight.element().result.isDone() || isFull() || repeatsARowInFlight())) {
      settleOldest();
    }
    List<RowWrite> rows = gathered;
    if (tally.failure() != null) {
      tally.stopAt(rows.get(0).line());
    } else {
      MutateRequest.Builder request =
          template.toBuilder().addAllPartitionKey(rows.get(0).partitionKey());
      for (RowWrite row : rows) {
        request.addOperations(row.put());
        if (row.exclusiveRow() != null) {
          exclusiveRowsInFlight.add(row.exclusiveRow());
        }
      }
      inFlight.add(new Sent(rows, gatheredBytes, cluster.apply(request.build())));
      rowsInFlight += rows.size();
      bytesInFlight += gatheredBytes;
    }
    gathered = new ArrayList<>();
    gatheredBytes = 0;
  }

  private boolean isFull() {
    return inFlight.size() == MUTATIONS_IN_FLIGHT
        || rowsInFlight + gathered.size() > ROWS_IN_FLIGHT
        || bytesInFlight + gatheredBytes > BYTES_IN_FLIGHT;
  }

  private boolean repeatsARowInFlight() {
    return !exclusiveRowsInFlight.isEmpty()
        && gathered.stream().anyMatch(row -> exclusiveRowsInFlight.contains(row.exclusiveRow()));
  }

  private void settleOldest() {
    Sent sent = inFlight.remove();
    bytesInFlight -= sent.bytes;
    rowsInFlight -= sent.rows.size();
    if (!exclusiveRowsInFlight.isEmpty()) {
      sent.rows.forEach(row -> exclusiveRowsInFlight.remove(row.exclusiveRow()));
    }
    try {
      sent.result.join();
      tally.written(sent.rows.size());
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof RingstoreException failed)) {
        throw e;
      }
      sent.rows.forEach(row -> tally.failed(row.line(), failed.failure()));
    }
  }
}
