package io.ringstore.bench;

import static com.google.common.base.Preconditions.checkState;

import io.ringstore.server.config.Quantities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.regex.Pattern;

/**
 * {@code peer/cluster add}. The time to normal ends with the new node's own log line, so the
 * launcher's slow checks through nodetool do not count.
 */
record CassandraGrowth(Options options, Workspace workspace) implements Growth {
  private static final Pattern RECEIVING =
      Pattern.compile("Receiving \\d+ files\\(([\\d.]+ ?\\w+)\\)");

  @Override
  public Timing join() throws IOException, InterruptedException {
    LocalTime launched = LocalTime.now(ZoneId.systemDefault());
    // No conditional write was made, so there is no Paxos state to repair.
    workspace.run(
        "env",
        "PEER_YAML=skip_paxos_repair_on_topology_change: true",
        "PEER_JVM_OPTS=-Dpeer.log=INFO",
        launcher(),
        "add",
        workspace.cluster());
    int added = Options.NODES + 1;
    Path log = workspace.cluster().resolve("node" + added + "/log");
    long bytes =
        RECEIVING
            .matcher(Files.readString(log))
            .results()
            .mapToLong(session -> Quantities.parseSize(session.group(1)))
            .sum();
    checkState(bytes > 0, "%s tells of no files received", log);
    return new Timing(
        between(launched, time("127.0.0." + added + ":7000 state jump to NORMAL", log)),
        between(
            time("Executing streaming plan for Bootstrap", log),
            time("All sessions completed", log)),
        bytes);
  }

  /** Otherwise each source would flush its memtables while it is timed. */
  @Override
  public void rest() throws IOException, InterruptedException {
    for (int node = 1; node <= Options.NODES; node++) {
      workspace.run(launcher(), "nodetool", workspace.cluster(), node, "flush");
    }
  }

  private Path launcher() {
    return options.root.resolve("scripts/bench/peer/cluster");
  }

  private static LocalTime time(String text, Path log) throws IOException, InterruptedException {
    return LocalTime.parse(Growth.timeOf(text, log));
  }

  /** The log has no dates, and midnight may pass. */
  private static Duration between(LocalTime from, LocalTime to) {
    Duration length = Duration.between(from, to);
    return length.isNegative() ? length.plusDays(1) : length;
  }
}
