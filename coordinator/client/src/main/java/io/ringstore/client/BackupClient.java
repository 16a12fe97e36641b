package io.ringstore.client;

/** The backup service. */
public final class BackupClient {
  final UnaryCalls calls;

  BackupClient(UnaryCalls calls) {
    this.calls = calls;
  }
}
