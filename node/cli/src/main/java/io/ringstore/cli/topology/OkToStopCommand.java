package io.ringstore.cli.topology;

import io.ringstore.cli.ring.AvailabilityView;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.Availability;
import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.NodeStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ringstore node ok-to-stop}. */
@Command(
    name = "ok-to-stop",
    description = {
      "Say whether nodes can stop with every range keeping its quorum.",
      "Exits 1 if, with these down too, any data would lack a quorum, overall or in a data centre."
    },
    footer = "  ringstore node ok-to-stop db2 && systemctl restart ringstore")
public final class OkToStopCommand implements Callable<Integer> {
  private final GlobalOptions options;

  @Parameters(arity = "1..*", paramLabel = "NODE", description = "Such as node2.")
  private List<String> names = new ArrayList<>();

  OkToStopCommand(GlobalOptions options) {
    this.options = options;
  }

  @Override
  public Integer call() {
    ClusterStatus status;
    try (RingstoreClient client = options.connect()) {
      status =
          client.admin().getStatus(GetStatusRequest.newBuilder().addAllAssumeDown(names).build());
    }
    List<Availability> harmed =
        status.getAvailabilityList().stream()
            .filter(keyspace -> !AvailabilityView.isWhole(keyspace))
            .toList();
    List<String> down =
        status.getNodesList().stream()
            .filter(node -> !node.getUp())
            .map(node -> node.getMember().getName())
            .toList();
    boolean keepsMajority = hasMetadataMajority(status, names);

    List<String> lines = new ArrayList<>();
    String who = String.join(", ", names);
    lines.add(
        harmed.isEmpty()
            ? "OK to stop " + who + ": all data keeps a quorum."
            : "Not OK to stop " + who + ". It would leave:");
    lines.addAll(AvailabilityView.lines(harmed));
    if (!down.isEmpty()) {
      lines.add("Down already: " + String.join(", ", down) + ".");
    }
    if (!keepsMajority) {
      lines.add("The metadata voters would lack a majority: schema changes and plans would wait.");
    }
    options.report(
        lines,
        new JsonObject()
            .put("ok", harmed.isEmpty())
            .put("down", down)
            .put("metadata_majority", keepsMajority)
            .put("availability", AvailabilityView.json(status.getAvailabilityList())));
    return harmed.isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  /** Whether most voters are up, not counting the named ones. */
  public static boolean hasMetadataMajority(ClusterStatus status, List<String> without) {
    List<NodeStatus> voters =
        status.getNodesList().stream().filter(node -> node.getMember().getVoter()).toList();
    return 2
            * voters.stream()
                .filter(node -> node.getUp() && !without.contains(node.getMember().getName()))
                .count()
        > voters.size();
  }
}
