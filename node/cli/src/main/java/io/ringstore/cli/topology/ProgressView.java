package io.ringstore.cli.topology;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import io.ringstore.cli.shell.AmountText;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.TextTable;
import io.ringstore.v1.NodeProgress;
import io.ringstore.v1.PlanStatus;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How far each node has come with the running plan and with handing over. */
final class ProgressView {
  private ProgressView() {}

  /** One line; empty if nothing is going on. */
  static String summary(PlanStatus status) {
    List<String> parts = new ArrayList<>();
    List<NodeProgress> nodes = status.getProgressList();
    if (status.hasPlan()) {
      long ranges = nodes.stream().mapToLong(NodeProgress::getRanges).sum();
      long copied = nodes.stream().mapToLong(NodeProgress::getRangesCopied).sum();
      long bytes = nodes.stream().mapToLong(NodeProgress::getBytes).sum();
      parts.add(
          status.getPlan().getDescription()
              + (ranges == 0
                  ? ""
                  : String.format(
                      Locale.ROOT,
                      ": %,d of %,d ranges, %s",
                      copied,
                      ranges,
                      AmountText.size(bytes))));
    }
    if (status.getHandingOverCount() > 0) {
      parts.add("handing over: " + names(status.getHandingOverList()));
    }
    if (status.getQueuedCount() > 0) {
      parts.add("waiting to join: " + String.join(", ", status.getQueuedList()));
    }
    for (NodeProgress node : Iterables.concat(nodes, status.getHandingOverList())) {
      if (!obstacle(node).isEmpty()) {
        parts.add(node.getNode() + ": " + obstacle(node));
      }
    }
    return String.join("; ", parts);
  }

  static void print(PlanStatus status, PrintWriter out) {
    TextTable table = new TextTable("Node", "Ranges copied", "Exchanged", "State").alignRight(1, 2);
    for (NodeProgress node : status.getProgressList()) {
      String step =
          node.getDone()
              ? "done"
              : node.getRangesCopied() < node.getRanges() ? "copying" : "catching up";
      table.add(
          node.getNode(),
          node.getUp() ? node.getRangesCopied() + " of " + node.getRanges() : "?",
          node.getUp() ? AmountText.size(node.getBytes()) : "?",
          obstacle(node).isEmpty() ? step : obstacle(node));
    }
    for (NodeProgress node : status.getHandingOverList()) {
      table.add(
          node.getNode(),
          "",
          "",
          "handing over" + (obstacle(node).isEmpty() ? "" : "; " + obstacle(node)));
    }
    status.getQueuedList().forEach(name -> table.add(name, "", "", "waiting to join"));
    if (status.getProgressCount() + status.getHandingOverCount() + status.getQueuedCount() > 0) {
      out.println();
      table.print(out);
    }
  }

  static JsonObject json(NodeProgress node) {
    return new JsonObject()
        .put("node", node.getNode())
        .put("up", node.getUp())
        .put("done", node.getDone())
        .put("ranges", node.getRanges())
        .put("ranges_copied", node.getRangesCopied())
        .put("bytes", node.getBytes())
        .put("waiting_for", Strings.emptyToNull(node.getWaitingFor()));
  }

  static String names(List<NodeProgress> nodes) {
    return nodes.stream().map(NodeProgress::getNode).collect(joining(", "));
  }

  private static String obstacle(NodeProgress node) {
    return !node.getUp()
        ? "down"
        : node.getWaitingFor().isEmpty() ? "" : "waits, since " + node.getWaitingFor();
  }
}
