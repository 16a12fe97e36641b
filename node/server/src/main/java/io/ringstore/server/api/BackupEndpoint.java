package io.ringstore.server.api;

import io.ringstore.server.runtime.Presence;
import io.ringstore.v1.BackupServiceGrpc;

/** Backups and restores. */
public final class BackupEndpoint extends BackupServiceGrpc.BackupServiceImplBase {
  final Presence presence;

  public BackupEndpoint(Presence presence) {
    this.presence = presence;
  }
}
