package io.ringstore.cli.ring;

import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.RingstoreException;
import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.GetClusterRequest;
import io.ringstore.v1.GetStatusRequest;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ringstore status}, also known as {@code ring-status}. */
@Command(
    name = "status",
    description = {
      "Show each node's state, share of the ring and load.",
      "A node's line starts with U (up) or D (down), as the answering node sees it, then N (normal), J (joining), L (leaving) or M (moving). The last lines tell which data lacks a quorum, and what more could fail."
          + " Exits 1 when a node is down, or its disk is full or has failed."
    },
    footer = {"  ringstore status --keyspace shop", "  ring-status --watch"})
public final class StatusCommand implements Callable<Integer> {
  private static final Duration WATCH_INTERVAL = Duration.ofSeconds(2);
  private static final String CLEAR_SCREEN = "\033[H\033[2J";

  private final GlobalOptions options;
  private final Terminal terminal;

  @Option(
      names = "--keyspace",
      paramLabel = "KEYSPACE",
      description = "Count ownership, replicas included, and load for this keyspace alone.")
  private String keyspace = "";

  @Option(
      names = "--ranges",
      description = "Also list each token range with its owner or, with --keyspace, its replicas.")
  private boolean ranges;

  @Option(names = "--watch", description = "Show it again every two seconds, until interrupted.")
  private boolean watch;

  StatusCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws InterruptedException {
    try (RingstoreClient client = options.connect()) {
      int status = show(client);
      while (watch && !terminal.out().checkError()) {
        Thread.sleep(WATCH_INTERVAL.toMillis());
        try {
          status = show(client);
        } catch (RingstoreException e) {
          // An outage is what the watcher came to see: the watch outlasts it.
          beginView();
          terminal.error(e.failure().getMessage());
        }
      }
      return status;
    }
  }

  private int show(RingstoreClient client) {
    ClusterStatus status =
        client.admin().getStatus(GetStatusRequest.newBuilder().setKeyspace(keyspace).build());
    RangeList list =
        ranges
            ? new RangeList(
                client.admin().getCluster(GetClusterRequest.getDefaultInstance()), keyspace)
            : null;
    StatusView view = new StatusView(status, keyspace);
    beginView();
    if (options.json()) {
      JsonObject json = view.json();
      terminal.out().println(list == null ? json : json.put("ranges", list.json()));
    } else {
      view.print(terminal.out());
      if (list != null) {
        terminal.out().println();
        list.print(terminal.out());
      }
    }
    return view.isHealthy() ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private void beginView() {
    if (watch && !options.json()) {
      terminal.out().print(terminal.outIsInteractive() ? CLEAR_SCREEN : "\n");
    }
  }
}
