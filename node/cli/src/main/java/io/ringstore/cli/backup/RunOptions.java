package io.ringstore.cli.backup;

import io.ringstore.cli.shell.UsageException;
import io.ringstore.server.config.Quantities;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that taking and restoring a backup share. */
final class RunOptions {
  private static final int MOST_PARALLEL = 64;

  @Option(names = "--keyspace", paramLabel = "KEYSPACE", description = "Only this keyspace.")
  private @Nullable String keyspace;

  @Option(names = "--table", paramLabel = "KEYSPACE.TABLE", description = "Only this table.")
  private @Nullable String table;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "Blocks in flight. Fewer leave more for clients. Default: 4.")
  private int parallel = 4;

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      description = "How long to wait for a cluster that cannot go on. Default: 5m.")
  private String wait = "5m";

  /** A keyspace, a table, or "" for everything. */
  String scope() {
    if (keyspace != null && table != null) {
      throw new UsageException("give --keyspace or --table, not both");
    }
    if (table != null && !table.contains(".")) {
      throw new UsageException("--table takes KEYSPACE.TABLE, not '" + table + "'");
    }
    if (keyspace != null && (keyspace.isEmpty() || keyspace.contains("."))) {
      throw new UsageException("--keyspace takes a keyspace's name, not '" + keyspace + "'");
    }
    return table != null ? table : Objects.requireNonNullElse(keyspace, "");
  }

  int parallel() {
    if (parallel < 1 || parallel > MOST_PARALLEL) {
      throw new UsageException("--parallel must be from 1 to " + MOST_PARALLEL);
    }
    return parallel;
  }

  Duration patience() {
    try {
      return Quantities.parseDuration(wait);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--wait takes a time such as 30s or 5m, not '" + wait + "'", e);
    }
  }
}
