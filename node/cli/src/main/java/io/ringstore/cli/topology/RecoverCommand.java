package io.ringstore.cli.topology;

import com.google.common.base.Stopwatch;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.RecoverMetadataRequest;
import io.ringstore.v1.ThrottlePlansRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ringstore cluster recover}. */
@Command(
    name = "recover",
    description = {
      "Found a new metadata group after most voters are lost for good. Asks first.",
      "Name every lost node; all others must be up. The lost ones are shut out for ever: make sure that they are stopped, and replace or remove them afterwards."
    },
    footer = "  ringstore cluster recover east1 east2 east3")
public final class RecoverCommand implements Callable<Integer> {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final GlobalOptions options;
  private final Terminal terminal;

  @Parameters(arity = "1..*", paramLabel = "NODE", description = "A lost node.")
  private List<String> lost = new ArrayList<>();

  RecoverCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    String who = String.join(", ", lost);
    options.confirm(
        "shut " + who + " out of the cluster for ever, with any write that only they hold");
    List<String> voters;
    try (RingstoreClient client = options.connect()) {
      voters =
          client
              .topology()
              .recoverMetadata(RecoverMetadataRequest.newBuilder().addAllLost(lost).build())
              .getVotersList();
      awaitNewGroup(client);
    }
    options.report(
        List.of(
            "The metadata can change again; its voters are " + String.join(", ", voters) + ".",
            "Now replace or remove " + who + "."),
        new JsonObject().put("voters", voters).put("fenced", lost));
    return ExitStatus.DONE;
  }

  /**
   * The survivors restart in place. Setting the throttle to what it is shows that they can commit.
   * One that does not come back is waited for only so long, since the group works without it.
   */
  private void awaitNewGroup(RingstoreClient client) throws IOException, InterruptedException {
    Stopwatch clock = Stopwatch.createStarted();
    new PlanWatch(client, terminal)
        .until(
            status -> {
              var unused =
                  client
                      .topology()
                      .throttlePlans(
                          ThrottlePlansRequest.newBuilder()
                              .setBytesPerSecond(status.getBytesPerSecond())
                              .build());
              return survivorsAreUp(client) || clock.elapsed().compareTo(PATIENCE) > 0;
            });
  }

  private static boolean survivorsAreUp(RingstoreClient client) {
    return client.admin().getStatus(GetStatusRequest.getDefaultInstance()).getNodesList().stream()
        .allMatch(node -> node.getUp() || node.getMember().getFenced());
  }
}
