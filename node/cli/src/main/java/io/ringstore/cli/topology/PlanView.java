package io.ringstore.cli.topology;

import com.google.common.base.Strings;
import io.ringstore.cli.shell.AmountText;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.TerminalText;
import io.ringstore.cli.shell.TextTable;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.Move;
import io.ringstore.v1.NodeStatus;
import io.ringstore.v1.Ownership;
import io.ringstore.v1.Plan;
import io.ringstore.v1.StartPlanRequest;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a plan moves, between whom, and the ownership afterwards, for people or as JSON. */
public final class PlanView {
  private final Plan plan;

  /** The size of one whole copy of each keyspace that moves. */
  private final Map<String, Double> copyBytes = new HashMap<>();

  /** Asks the cluster for the sizes. */
  PlanView(RingstoreClient client, Plan plan) {
    this.plan = plan;
    for (Move move : plan.getMovesList()) {
      copyBytes.computeIfAbsent(
          move.getKeyspace(),
          keyspace ->
              oneCopy(
                  client
                      .admin()
                      .getStatus(GetStatusRequest.newBuilder().setKeyspace(keyspace).build())));
    }
  }

  /** Prints what the request would do. */
  public static void dryRun(
      RingstoreClient client,
      StartPlanRequest.Builder request,
      GlobalOptions options,
      Terminal terminal) {
    dryRun(client, client.topology().startPlan(request.setDryRun(true).build()), options, terminal);
  }

  /** Prints a plan that has not been started. */
  public static void dryRun(
      RingstoreClient client, Plan plan, GlobalOptions options, Terminal terminal) {
    PlanView view = new PlanView(client, plan);
    if (options.json()) {
      terminal.out().println(view.json("dry-run"));
    } else {
      view.print("Dry run", terminal.out());
    }
  }

  private static double oneCopy(ClusterStatus status) {
    List<NodeStatus> holders =
        status.getNodesList().stream()
            .filter(node -> node.hasLoad() && node.getOwns() > 0)
            .toList();
    double share = holders.stream().mapToDouble(NodeStatus::getOwns).sum();
    return share == 0
        ? 0
        : holders.stream().mapToLong(node -> node.getLoad().getBytes()).sum() / share;
  }

  void print(String title, PrintWriter out) {
    String amount =
        plan.getMovesCount() == 0
            ? "No data moves."
            : "About " + AmountText.size(totalBytes()) + " to copy.";
    out.println(TerminalText.escape(title + ": " + plan.getDescription() + ". " + amount));
    if (plan.getMovesCount() > 0) {
      TextTable moves = new TextTable("Keyspace", "From", "To", "Share", "Size").alignRight(3, 4);
      for (Move move : plan.getMovesList()) {
        moves.add(
            move.getKeyspace(),
            move.getFrom(),
            move.getTo(),
            AmountText.percent(move.getShare()),
            AmountText.size(bytes(move)));
      }
      out.println();
      moves.print(out);
    }
    TextTable shares = new TextTable("Share of", "Node", "Before", "After").alignRight(2, 3);
    for (Ownership owned : plan.getOwnershipList()) {
      shares.add(
          owned.getKeyspace().isEmpty() ? "the ring" : owned.getKeyspace(),
          owned.getNode(),
          AmountText.percent(owned.getBefore()),
          AmountText.percent(owned.getAfter()));
    }
    if (plan.getOwnershipCount() > 0) {
      out.println();
      shares.print(out);
    }
  }

  JsonObject json(String state) {
    return new JsonObject()
        .put("id", plan.getId() == 0 ? null : plan.getId())
        .put("description", plan.getDescription())
        .put("state", state)
        .put("bytes", totalBytes())
        .put("moves", plan.getMovesList().stream().map(this::json).toList())
        .put("ownership", plan.getOwnershipList().stream().map(PlanView::json).toList());
  }

  private JsonObject json(Move move) {
    return new JsonObject()
        .put("keyspace", move.getKeyspace())
        .put("from", move.getFrom())
        .put("to", move.getTo())
        .put("share", move.getShare())
        .put("bytes", bytes(move));
  }

  private static JsonObject json(Ownership owned) {
    return new JsonObject()
        .put("keyspace", Strings.emptyToNull(owned.getKeyspace()))
        .put("node", owned.getNode())
        .put("before", owned.getBefore())
        .put("after", owned.getAfter());
  }

  private long bytes(Move move) {
    return move.hasBytes()
        ? move.getBytes()
        : Math.round(move.getShare() * copyBytes.getOrDefault(move.getKeyspace(), 0.0));
  }

  private long totalBytes() {
    return plan.getMovesList().stream().mapToLong(this::bytes).sum();
  }
}
