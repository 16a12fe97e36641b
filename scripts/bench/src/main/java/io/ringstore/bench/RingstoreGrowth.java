package io.ringstore.bench;

import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.RepairRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;

/** {@code ringstore local add}, timed as a whole: the command's own start and its checks count. */
record RingstoreGrowth(Options options, Workspace workspace, RingstoreClient client)
    implements Growth {
  @Override
  public Timing join() throws IOException, InterruptedException {
    Duration took =
        workspace.run(
            RingstoreStore.command(options), "local", "add", "--dir", workspace.cluster());
    long bytes =
        client
            .admin()
            .getStatus(GetStatusRequest.getDefaultInstance())
            .getNodes(Options.NODES)
            .getLoad()
            .getBytes();
    // The plan is more than its copy: it also fences the old replicas, and compares with each.
    Path[] logs =
        IntStream.rangeClosed(1, Options.NODES + 1)
            .mapToObj(node -> workspace.cluster().resolve("node" + node + "/log"))
            .toArray(Path[]::new);
    Duration plan =
        Duration.between(
            Instant.parse(Growth.timeOf("Started a plan", logs)),
            Instant.parse(Growth.timeOf("Finished the plan", logs)));
    return new Timing(took, plan, bytes);
  }

  /** A repair leaves the replicas with nothing more to exchange. */
  @Override
  public void rest() {
    var unused = client.admin().repair(RepairRequest.getDefaultInstance());
  }
}
