package io.ringstore.cli.ring;

import io.ringstore.cli.shell.AmountText;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.TerminalText;
import io.ringstore.cli.shell.TextTable;
import io.ringstore.cli.text.JsonRows;
import io.ringstore.cli.text.ValueText;
import io.ringstore.v1.Heat;
import io.ringstore.v1.NodeHeat;
import io.ringstore.v1.PartitionHeat;
import io.ringstore.v1.RangeHeat;
import io.ringstore.v1.Value;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Where requests went, for people or as JSON. */
public final class HeatText {
  private final Heat heat;

  public HeatText(Heat heat) {
    this.heat = heat;
  }

  /** A sentence for each partition that is too hot for any plan to help. */
  public List<String> warnings() {
    return heat.getPartitionsList().stream()
        .filter(PartitionHeat::getTooHot)
        .map(
            partition ->
                "The partition %s of %s takes %s of the requests, and no plan can split it. Spread it over more keys."
                    .formatted(key(partition), partition.getTable(), share(admitted(partition))))
        .toList();
  }

  void print(int seconds, PrintWriter out) {
    out.println(
        rate(heat.getRequestsPerSecond()) + " requests a second in the last " + seconds + " s.");
    TextTable nodes = new TextTable("Node", "Served/s", "Of the mean").alignRight(1, 2);
    for (NodeHeat node : heat.getNodesList()) {
      nodes.add(
          node.getNode(),
          node.getUp() ? rate(node.getServedPerSecond()) : "down",
          node.getUp() ? String.format(Locale.ROOT, "%.2f", node.getRelativeLoad()) : "");
    }
    out.println();
    nodes.print(out);
    if (heat.getPartitionsCount() == 0) {
      return;
    }
    TextTable partitions =
        new TextTable("Table", "Partition", "Reads/s", "Writes/s", "Shed/s", "Share", "Replicas")
            .alignRight(2, 3, 4, 5);
    for (PartitionHeat partition : heat.getPartitionsList()) {
      partitions.add(
          partition.getTable(),
          key(partition),
          rate(partition.getReadsPerSecond()),
          rate(partition.getWritesPerSecond()),
          rate(partition.getShedPerSecond()),
          share(admitted(partition)),
          String.join(", ", partition.getReplicasList()));
    }
    out.println();
    partitions.print(out);
    TextTable ranges =
        new TextTable("Keyspace", "From token", "Through token", "Requests/s", "Share", "Replicas")
            .alignRight(1, 2, 3, 4);
    for (RangeHeat range : heat.getRangesList()) {
      ranges.add(
          range.getKeyspace(),
          Long.toString(range.getFirstToken()),
          Long.toString(range.getLastToken()),
          rate(range.getRequestsPerSecond()),
          share(range.getRequestsPerSecond()),
          String.join(", ", range.getReplicasList()));
    }
    out.println();
    ranges.print(out);
    warnings().forEach(warning -> out.println("\n" + TerminalText.escape(warning)));
  }

  JsonObject json() {
    return new JsonObject()
        .put("requests_per_second", heat.getRequestsPerSecond())
        .put("nodes", heat.getNodesList().stream().map(HeatText::json).toList())
        .put("partitions", heat.getPartitionsList().stream().map(HeatText::json).toList())
        .put("ranges", heat.getRangesList().stream().map(HeatText::json).toList());
  }

  private static JsonObject json(NodeHeat node) {
    return new JsonObject()
        .put("name", node.getNode())
        .put("up", node.getUp())
        .put("served_per_second", node.getServedPerSecond())
        .put("relative_load", node.getRelativeLoad());
  }

  private static JsonObject json(PartitionHeat partition) {
    JsonObject key = new JsonObject();
    for (int i = 0; i < partition.getPartitionKeyCount(); i++) {
      Value value = partition.getPartitionKey(i);
      JsonObject.Content typed = json -> JsonRows.write(json, value);
      key.put(partition.getKeyColumns(i), typed);
    }
    return new JsonObject()
        .put("table", partition.getTable())
        .put("key", partition.getPartitionKeyCount() == 0 ? null : key)
        .put("token", Long.toString(partition.getToken()))
        .put("reads_per_second", partition.getReadsPerSecond())
        .put("writes_per_second", partition.getWritesPerSecond())
        .put("shed_per_second", partition.getShedPerSecond())
        .put("too_hot", partition.getTooHot())
        .put("replicas", partition.getReplicasList());
  }

  private static JsonObject json(RangeHeat range) {
    return new JsonObject()
        .put("keyspace", range.getKeyspace())
        .put("first", Long.toString(range.getFirstToken()))
        .put("last", Long.toString(range.getLastToken()))
        .put("requests_per_second", range.getRequestsPerSecond())
        .put("replicas", range.getReplicasList());
  }

  private static String key(PartitionHeat partition) {
    return partition.getPartitionKeyCount() == 0
        ? "(a long key with token " + partition.getToken() + ")"
        : IntStream.range(0, partition.getPartitionKeyCount())
            .mapToObj(
                i ->
                    partition.getKeyColumns(i)
                        + "="
                        + ValueText.format(partition.getPartitionKey(i)))
            .collect(Collectors.joining(" "));
  }

  private static double admitted(PartitionHeat partition) {
    return partition.getReadsPerSecond() + partition.getWritesPerSecond();
  }

  private String share(double perSecond) {
    return AmountText.percent(perSecond == 0 ? 0 : perSecond / heat.getRequestsPerSecond());
  }

  private static String rate(double perSecond) {
    return String.format(
        Locale.ROOT, perSecond > 0 && perSecond < 10 ? "%.1f" : "%,.0f", perSecond);
  }
}
