package io.ringstore.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.Locale;

/** The two stores. */
enum Side {
  RINGSTORE(45),

  /** On two cores its compiler needs this long; after 30 seconds it looks three times slower. */
  CASSANDRA(90);

  private final int warmUpSeconds;

  Side(int warmUpSeconds) {
    this.warmUpSeconds = warmUpSeconds;
  }

  Duration warmUp(Options options) {
    return Duration.ofSeconds(
        options.warmUpSeconds != null ? options.warmUpSeconds : warmUpSeconds);
  }

  Store start(Options options, Workspace workspace, Row.Setup setup)
      throws IOException, InterruptedException {
    return this == RINGSTORE
        ? RingstoreStore.start(options, workspace, setup)
        : CassandraStore.start(options, workspace, setup);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
