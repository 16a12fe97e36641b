package io.ringstore.cli.ring;

import io.ringstore.cli.shell.AmountText;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.TerminalText;
import io.ringstore.cli.shell.TextTable;
import io.ringstore.model.metadata.NodeRole;
import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.HealingStatus;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeLoad;
import io.ringstore.v1.NodeStatus;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One node's report on the cluster, for people or as JSON. */
final class StatusView {
  private static final int BAR_WIDTH = 15;

  private final ClusterStatus status;
  private final String keyspace;

  /** With an empty {@code keyspace}, the report is of the whole ring. */
  StatusView(ClusterStatus status, String keyspace) {
    this.status = status;
    this.keyspace = keyspace;
  }

  /** Whether every node is up and takes writes. */
  boolean isHealthy() {
    return status.getNodesList().stream().allMatch(StatusView::takesWrites);
  }

  private static boolean takesWrites(NodeStatus node) {
    return node.getUp() && !node.getLoad().getStoreFailed() && !node.getLoad().getDiskFull();
  }

  void print(PrintWriter out) {
    long up = status.getNodesList().stream().filter(NodeStatus::getUp).count();
    out.println(
        TerminalText.escape(
            String.format(
                Locale.ROOT,
                "%s as %s sees it, at epoch %d: %d of %d nodes up",
                keyspace.isEmpty() ? "The ring" : "Keyspace " + keyspace,
                status.getViewOf(),
                status.getEpoch(),
                up,
                status.getNodesCount())));
    TextTable table =
        new TextTable(
                "--",
                "Node",
                "Address",
                "DC",
                "Rack",
                "Tokens",
                "Owns",
                "",
                "Rows",
                "Tombstones",
                "Size",
                "Agreed")
            .alignRight(5, 6, 8, 9, 10, 11);
    for (NodeStatus node : status.getNodesList()) {
      Member member = node.getMember();
      NodeLoad load = node.getLoad();
      boolean coordinator = member.getCoordinatorOnly();
      table.add(
          (node.getUp() ? "U" : "D") + member.getState().name().charAt(0),
          member.getName(),
          member.getAddress(),
          member.getDc(),
          member.getRack(),
          node.getTokens() + (node.getExtraTokens() == 0 ? "" : "+" + node.getExtraTokens()),
          AmountText.percent(node.getOwns()),
          coordinator ? coordinatorLabel(member) : bar(node.getOwns()),
          node.hasLoad() ? String.format(Locale.ROOT, "%,d", load.getRows()) : "?",
          node.hasLoad() ? String.format(Locale.ROOT, "%,d", load.getTombstones()) : "?",
          node.hasLoad() ? AmountText.size(load.getBytes()) : "?",
          coordinator ? "-" : agreed(node));
    }
    table.print(out);
    for (NodeStatus node : status.getNodesList()) {
      List<String> remarks = remarks(node);
      if (!remarks.isEmpty()) {
        String name = node.getMember().getName();
        out.println(TerminalText.escape("* " + name + ": " + String.join("; ", remarks)));
      }
    }
    Map<String, String> byRelease =
        status.getNodesList().stream()
            .filter(NodeStatus::hasLoad)
            .collect(
                Collectors.groupingBy(
                    node -> node.getLoad().getRelease(),
                    TreeMap::new,
                    Collectors.mapping(
                        node -> node.getMember().getName(), Collectors.joining(", "))));
    if (byRelease.size() > 1) {
      byRelease.forEach(
          (release, names) ->
              out.println(TerminalText.escape("Release " + release + ": " + names)));
    }
    if (!status.getPlan().isEmpty()) {
      out.println(TerminalText.escape("Plan: " + status.getPlan() + "; see `ringstore plan show`"));
    }
    AvailabilityView.lines(status.getAvailabilityList()).forEach(out::println);
  }

  private static String coordinatorLabel(Member member) {
    return member.getVoter() ? "coordinator, voter" : "coordinator";
  }

  private static String agreed(NodeStatus node) {
    return node.hasLoad()
        ? node.getLoad().getHealing().getAgreedMillisAgo() / 1000 + " s ago"
        : "?";
  }

  /** What is out of the ordinary; nothing for a healthy node. */
  private static List<String> remarks(NodeStatus node) {
    NodeLoad load = node.getLoad();
    HealingStatus healing = load.getHealing();
    List<String> remarks = new ArrayList<>();
    if (node.getMember().getFenced()) {
      remarks.add("is fenced off for good; replace or remove it");
    }
    if (load.getDiskFull()) {
      remarks.add("takes no writes until space is freed on its disk");
    } else if (load.getStoreFailed()) {
      remarks.add("takes no writes after a disk error (see its log)");
    }
    if (healing.getRebuildingRanges() > 0) {
      remarks.add("is rebuilding " + healing.getRebuildingRanges() + " damaged range(s)");
    }
    if (healing.getPendingHints() > 0) {
      remarks.add("knows of " + healing.getPendingHints() + " row(s) that other replicas missed");
    }
    if (healing.getPurgeHeldByCount() > 0) {
      remarks.add("purging waits for " + String.join(", ", healing.getPurgeHeldByList()));
    }
    return remarks;
  }

  JsonObject json() {
    return new JsonObject()
        .put("cluster_id", status.getClusterId())
        .put("epoch", status.getEpoch())
        .put("feature_level", status.getFeatureLevel())
        .put("view_of", status.getViewOf())
        .put("keyspace", keyspace.isEmpty() ? null : keyspace)
        .put("plan", status.getPlan().isEmpty() ? null : status.getPlan())
        .put("availability", AvailabilityView.json(status.getAvailabilityList()))
        .put("nodes", status.getNodesList().stream().map(StatusView::json).toList());
  }

  private static JsonObject json(NodeStatus node) {
    Member member = node.getMember();
    NodeLoad load = node.getLoad();
    return new JsonObject()
        .put("name", member.getName())
        .put("address", member.getAddress())
        .put("dc", member.getDc())
        .put("rack", member.getRack())
        .put("role", NodeRole.of(member).toString())
        .put("up", node.getUp())
        .put("state", member.getState().name().toLowerCase(Locale.ROOT))
        .put("voter", member.getVoter())
        .put("fenced", member.getFenced())
        .put("tokens", node.getTokens())
        .put("extra_tokens", node.getExtraTokens())
        .put("owns", node.getOwns())
        .put("rows", node.hasLoad() ? load.getRows() : null)
        .put("tombstones", node.hasLoad() ? load.getTombstones() : null)
        .put("notes", node.hasLoad() ? load.getNotes() : null)
        .put("bytes", node.hasLoad() ? load.getBytes() : null)
        .put("store_failed", node.hasLoad() ? load.getStoreFailed() : null)
        .put("disk_full", node.hasLoad() ? load.getDiskFull() : null)
        .put("release", node.hasLoad() ? load.getRelease() : null)
        .put("healing", node.hasLoad() ? json(load.getHealing()) : null);
  }

  private static JsonObject json(HealingStatus healing) {
    return new JsonObject()
        .put("agreed_millis_ago", healing.getAgreedMillisAgo())
        .put("pending_hints", healing.getPendingHints())
        .put("purge_held_by", healing.getPurgeHeldByList())
        .put("rebuilding_ranges", healing.getRebuildingRanges())
        .put("rows_repaired", healing.getRowsRepaired());
  }

  /** In ASCII, which every terminal and log can show. Any share at all gets a mark. */
  private static String bar(double share) {
    // From the share as it is printed, so that equal numbers have equal bars.
    double printed = Math.round(Math.min(share, 1) * 1000) / 1000.0;
    int filled = share > 0 ? (int) Math.max(1, Math.round(printed * BAR_WIDTH)) : 0;
    return "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "]";
  }
}
