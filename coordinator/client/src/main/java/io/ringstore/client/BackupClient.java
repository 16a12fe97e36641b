package io.ringstore.client;

import io.ringstore.client.UnaryCalls.Effect;
import io.ringstore.v1.BackupServiceGrpc;
import io.ringstore.v1.BeginRestoreRequest;
import io.ringstore.v1.BeginRestoreResponse;
import io.ringstore.v1.GatherWritesRequest;
import io.ringstore.v1.GatherWritesResponse;
import io.ringstore.v1.LoadBlockRequest;
import io.ringstore.v1.LoadBlockResponse;
import io.ringstore.v1.ReadBlockRequest;
import io.ringstore.v1.ReadBlockResponse;
import io.ringstore.v1.RestoreId;

/**
 * The backup service. Calls block, fail with {@link RingstoreException}, and are safe to repeat.
 */
public final class BackupClient {
  private final UnaryCalls calls;

  BackupClient(UnaryCalls calls) {
    this.calls = calls;
  }

  /**
   * Begins a backup. It takes as long as a repair, so much data needs a long {@code adminTimeout}.
   */
  public GatherWritesResponse gatherWrites(GatherWritesRequest request) {
    return calls.call(BackupServiceGrpc.getGatherWritesMethod(), request, Effect.REPEATABLE_CHANGE);
  }

  /** Reads the next live rows of a table. */
  public ReadBlockResponse readBlock(ReadBlockRequest request) {
    return calls.call(BackupServiceGrpc.getReadBlockMethod(), request, Effect.READ);
  }

  /** Makes empty tables that no client can see. */
  public BeginRestoreResponse beginRestore(BeginRestoreRequest request) {
    return calls.call(BackupServiceGrpc.getBeginRestoreMethod(), request, Effect.REPEATABLE_CHANGE);
  }

  /** Stores rows in one of those tables. */
  public LoadBlockResponse loadBlock(LoadBlockRequest request) {
    return calls.call(BackupServiceGrpc.getLoadBlockMethod(), request, Effect.REPEATABLE_CHANGE);
  }

  /** Keeps a restore going for five more minutes. */
  public RestoreId renewRestore(RestoreId request) {
    return calls.call(BackupServiceGrpc.getRenewRestoreMethod(), request, Effect.REPEATABLE_CHANGE);
  }

  /** Makes all of a restore's tables visible at once. */
  public RestoreId finishRestore(RestoreId request) {
    return calls.call(
        BackupServiceGrpc.getFinishRestoreMethod(), request, Effect.REPEATABLE_CHANGE);
  }

  /** Drops what a restore has made, unless it has finished. */
  public RestoreId abandonRestore(RestoreId request) {
    return calls.call(
        BackupServiceGrpc.getAbandonRestoreMethod(), request, Effect.REPEATABLE_CHANGE);
  }
}
