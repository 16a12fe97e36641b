package io.ringstore.cluster.backup;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.cluster.member.Membership;
import io.ringstore.cluster.metadata.Commits;
import io.ringstore.cluster.metadata.Mandate;
import io.ringstore.cluster.metadata.RestoreTransition;
import io.ringstore.model.backup.RowBlock;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.Restore;
import io.ringstore.routing.BlockReader;
import io.ringstore.routing.peer.Budget;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.quorum.Patience;
import io.ringstore.routing.time.ClusterClock;
import io.ringstore.v1.BeginRestoreRequest;
import io.ringstore.v1.BeginRestoreResponse;
import io.ringstore.v1.GatherWritesRequest;
import io.ringstore.v1.GatherWritesResponse;
import io.ringstore.v1.LoadBlockRequest;
import io.ringstore.v1.LoadBlockResponse;
import io.ringstore.v1.ReadBlockRequest;
import io.ringstore.v1.ReadBlockResponse;
import io.ringstore.v1.Reason;
import io.ringstore.v1.RestoreId;
import io.ringstore.v1.Table;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Answers the calls of backups and restores. It keeps nothing between them, so a caller can go on
 * at any other node. The control loop owns it.
 */
public final class Backups {
  /** A block is in memory as it came, as rows, and as the messages that carry them on. */
  private static final long COPIES_OF_A_BLOCK = 4;

  private final Messenger control;
  private final Messenger bulk;
  private final Membership membership;
  private final Commits commits;
  private final ClusterClock clock;
  private final Budget inFlight;
  private final Executor background;
  private final Patience patience = new Patience();

  /** Rows go through {@code bulk}, so that they keep neither heartbeats nor clients waiting. */
  public Backups(
      Messenger control,
      Messenger bulk,
      Membership membership,
      Commits commits,
      ClusterClock clock,
      Budget inFlight,
      Executor background) {
    this.control = control;
    this.bulk = bulk;
    this.membership = membership;
    this.commits = commits;
    this.clock = clock;
    this.inFlight = inFlight;
    this.background = background;
  }

  public void start() {
    new RestoreLeases(control.loop(), membership, commits).start();
  }

  public CompletableFuture<GatherWritesResponse> gather(GatherWritesRequest request) {
    return holding(
        RowBlock.SHARED_BYTES,
        () -> new Gathering(control, membership, request.getScope(), clock.now()).run());
  }

  public CompletableFuture<ReadBlockResponse> read(ReadBlockRequest request) {
    Metadata metadata = atLeast(request.getEpoch());
    ReadBlockResponse.Builder response = ReadBlockResponse.newBuilder();
    Table known = request.getTable();
    TableSchema table = metadata.findTable(known.getName());
    if (table == null || table.id() != known.getId() || !keepsColumns(table, known)) {
      response.getChangedBuilder().setEpoch(metadata.epoch());
      if (table != null) {
        response.getChangedBuilder().setTable(table.definition());
      }
      return completedFuture(response.build());
    }
    if (request.getPlan() != 0 && request.getPlan() != metadata.state().getPlan().getId()) {
      return completedFuture(response.setPlanEnded(true).build());
    }
    BlockReader reader =
        new BlockReader(bulk, background, patience, metadata, table, request, clock.now());
    return holding(RowBlock.SHARED_BYTES, reader::read)
        .thenApply(block -> response.setBlock(block).build());
  }

  public CompletableFuture<BeginRestoreResponse> begin(
      Mandate mandate, BeginRestoreRequest request) {
    return commits
        .under(mandate)
        .make(metadata -> Command.newBuilder().setBeginRestore(request))
        .thenApply(after -> begun(request, after));
  }

  public CompletableFuture<LoadBlockResponse> load(LoadBlockRequest request) {
    Metadata metadata = atLeast(request.getEpoch());
    TableSchema table = metadata.findHiddenTable(request.getTableId());
    if (table == null) {
      throw RestoreTransition.ended();
    }
    BlockLoader loader = new BlockLoader(bulk, metadata, table, clock.now());
    return holding(
        COPIES_OF_A_BLOCK * request.getSerializedSize() + 4096,
        () ->
            loader
                .load(request.getRows(), background)
                .thenApply(rows -> LoadBlockResponse.newBuilder().setRowCount(rows).build()));
  }

  private static boolean keepsColumns(TableSchema table, Table known) {
    return known.getColumnsList().stream()
        .allMatch(column -> column.getId() > 0 && table.findColumn(column.getId()) != null);
  }

  private static BeginRestoreResponse begun(BeginRestoreRequest request, Metadata after) {
    BeginRestoreResponse.Builder response =
        BeginRestoreResponse.newBuilder().setEpoch(after.epoch());
    if (request.getTablesCount() > 0) {
      Restore restore =
          after.state().getRestoresList().stream()
              .filter(each -> each.getTables(0).getName().equals(request.getTables(0).getName()))
              .findFirst()
              .orElseThrow(RestoreTransition::ended);
      response.setRestore(RestoreId.newBuilder().setId(restore.getId()));
      restore.getTablesList().forEach(table -> response.addTableIds(table.getId()));
    }
    return response.build();
  }

  /** To a node that is behind, a new table would look like one that has gone. */
  private Metadata atLeast(long epoch) {
    Metadata metadata = membership.metadata();
    if (metadata.epoch() < epoch) {
      throw new Refusal(Reason.NODE_UNAVAILABLE, "this node has yet to learn of the table");
    }
    return metadata;
  }

  private <T> CompletableFuture<T> holding(long bytes, Supplier<CompletableFuture<T>> work) {
    if (!inFlight.tryTake(bytes)) {
      throw new Refusal(Reason.OVERLOADED, "overloaded: this node has too many requests in flight");
    }
    return completedFuture(work)
        .thenCompose(Supplier::get)
        .whenComplete((result, error) -> inFlight.giveBack(bytes));
  }
}
