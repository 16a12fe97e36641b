package io.ringstore.server.api;

import io.grpc.stub.StreamObserver;
import io.ringstore.cluster.backup.Backups;
import io.ringstore.cluster.metadata.Mandate;
import io.ringstore.peer.v1.Command;
import io.ringstore.server.access.Caller;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.Unary;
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
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Backups and restores. */
public final class BackupEndpoint extends BackupServiceGrpc.BackupServiceImplBase {
  private final Presence presence;

  public BackupEndpoint(Presence presence) {
    this.presence = presence;
  }

  @Override
  public void gatherWrites(
      GatherWritesRequest request, StreamObserver<GatherWritesResponse> caller) {
    answer(caller, backups -> backups.gather(request));
  }

  @Override
  public void readBlock(ReadBlockRequest request, StreamObserver<ReadBlockResponse> caller) {
    answer(caller, backups -> backups.read(request));
  }

  @Override
  public void beginRestore(
      BeginRestoreRequest request, StreamObserver<BeginRestoreResponse> caller) {
    Mandate mandate = Caller.current();
    answer(caller, backups -> backups.begin(mandate, request));
  }

  @Override
  public void loadBlock(LoadBlockRequest request, StreamObserver<LoadBlockResponse> caller) {
    answer(caller, backups -> backups.load(request));
  }

  @Override
  public void renewRestore(RestoreId request, StreamObserver<RestoreId> caller) {
    change(Command.newBuilder().setRenewRestore(request), request, caller);
  }

  @Override
  public void finishRestore(RestoreId request, StreamObserver<RestoreId> caller) {
    change(Command.newBuilder().setFinishRestore(request), request, caller);
  }

  @Override
  public void abandonRestore(RestoreId request, StreamObserver<RestoreId> caller) {
    change(Command.newBuilder().setAbandonRestore(request), request, caller);
  }

  private <T> void answer(
      StreamObserver<T> caller, Function<Backups, CompletableFuture<T>> request) {
    Unary.answer(caller, () -> presence.require().backups(request));
  }

  private void change(
      Command.Builder command, RestoreId restore, StreamObserver<RestoreId> caller) {
    Unary.answer(
        caller,
        () -> presence.require().commit(Caller.current(), command).thenApply(after -> restore));
  }
}
