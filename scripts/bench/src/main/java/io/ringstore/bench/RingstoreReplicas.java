package io.ringstore.bench;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.NodeLoad;
import io.ringstore.v1.NodeStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Ringstore's replicas, through {@code ringstore repair} and {@code ringstore local}. */
final class RingstoreReplicas implements Replicas {
  private static final String LAST_NODE = "node" + Options.NODES;

  private final Options options;
  private final Workspace workspace;
  private final RingstoreClient client;

  RingstoreReplicas(Options options, Workspace workspace, RingstoreClient client) {
    this.options = options;
    this.workspace = workspace;
    this.client = client;
  }

  @Override
  public Figures repair(String keyspace) throws IOException, InterruptedException {
    Path output = workspace.file("repair.json");
    String host = RingstoreStore.addresses(options).get(0);
    Duration took =
        workspace.runInto(
            output, RingstoreStore.command(options), "repair", keyspace, "--json", "--host", host);
    Figures figures = Figures.of(took);
    JsonNode report = new ObjectMapper().readTree(output.toFile());
    for (String count : List.of("rows_read", "rows_copied", "bytes_sent")) {
      figures = figures.with(count, report.required(count).asLong());
    }
    return figures;
  }

  @Override
  public void setSelfHealing(boolean on) throws IOException, InterruptedException {
    restart(on, on);
  }

  @Override
  public void setBackgroundRepair(boolean on) throws IOException, InterruptedException {
    restart(/* hints= */ true, on);
  }

  private void restart(boolean hints, boolean backgroundRepair)
      throws IOException, InterruptedException {
    local("down");
    // An empty value brings back the default.
    local(
        "up",
        "--set=max_hints=" + (hints ? "" : "0"),
        "--set=repair_interval=" + (backgroundRepair ? "" : "30d"));
  }

  @Override
  public Figures repairMissing(String keyspace, int rows, Writes writes)
      throws IOException, InterruptedException {
    local("stop", LAST_NODE);
    writes.run();
    local("start", LAST_NODE);
    Lack before = lack(keyspace);
    checkState(before.rows == rows, "%s lacks %s rows, not %s", LAST_NODE, before.rows, rows);
    Figures figures = repair(keyspace);
    checkState(lack(keyspace).rows == 0, "%s still lacks rows after a repair", LAST_NODE);
    return figures.with("missing_bytes", before.bytes);
  }

  /** What the first node stores beyond the last. */
  private record Lack(long rows, long bytes) {}

  private Lack lack(String keyspace) {
    List<NodeStatus> nodes =
        client
            .admin()
            .getStatus(GetStatusRequest.newBuilder().setKeyspace(keyspace).build())
            .getNodesList();
    checkState(nodes.stream().allMatch(NodeStatus::hasLoad), "a node is down");
    Map<String, NodeLoad> loads =
        nodes.stream().collect(toMap(node -> node.getMember().getName(), NodeStatus::getLoad));
    NodeLoad first = requireNonNull(loads.get("node1"));
    NodeLoad last = requireNonNull(loads.get(LAST_NODE));
    return new Lack(first.getRows() - last.getRows(), first.getBytes() - last.getBytes());
  }

  private void local(String... words) throws IOException, InterruptedException {
    List<Object> command = new ArrayList<>();
    command.addAll(List.of(RingstoreStore.command(options), "local", "--dir", workspace.cluster()));
    command.addAll(List.of(words));
    workspace.run(command.toArray());
  }
}
