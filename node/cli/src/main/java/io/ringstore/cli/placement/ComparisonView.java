package io.ringstore.cli.placement;

import io.ringstore.cli.shell.AmountText;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.TextTable;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** The outcomes as a table with bars, or as JSON. */
record ComparisonView(Change change, KeySample keys, List<Outcome> outcomes) {
  private static final int BAR_CELLS = 16;
  private static final List<String> EIGHTHS = List.of("", "▏", "▎", "▍", "▌", "▋", "▊", "▉");

  /** With fewer keys than this on a node, chance alone puts it some percent off the mean. */
  private static final int FEW_KEYS_A_NODE = 1_000;

  void print(PrintWriter out) {
    int after = change.after().size();
    out.printf(
        Locale.ROOT,
        "%s, from %,d to %,d nodes. To stay even, at least %s must move.%n%n",
        describeKeys(),
        change.nodes(),
        after,
        AmountText.percent(change.idealMoved()));
    TextTable table =
        new TextTable("Placement", "Fullest before", "after", "", "Moved", "", "Needlessly")
            .alignRight(1, 2, 4, 6);
    double worst = outcomes.stream().mapToDouble(Outcome::fullestAfter).max().orElseThrow();
    for (Outcome outcome : outcomes) {
      table.add(
          outcome.scheme().label(),
          excess(outcome.fullestBefore()),
          excess(outcome.fullestAfter()),
          bar((outcome.fullestAfter() - 1) / Math.max(worst - 1, 0.1)),
          AmountText.percent(outcome.moved()),
          bar(outcome.moved()),
          AmountText.percent(outcome.movedNeedlessly()));
    }
    table.print(out);
    out.println();
    out.println("Fullest: how far the node with the most keys is above the mean.");
    out.println("Needlessly: keys that move between two nodes that both stay.");
    if (keys.size() < FEW_KEYS_A_NODE * Math.max(change.nodes(), after)) {
      out.println("With so few keys on a node, chance accounts for much of the imbalance.");
    }
  }

  JsonObject json() {
    return new JsonObject()
        .put("nodes_before", change.nodes())
        .put("nodes_after", change.after().size())
        .put("keys_read", keys.offered())
        .put("keys", keys.size())
        .put("sampled_one_in", keys.oneIn())
        .put("ideal_moved", change.idealMoved())
        .put("placements", outcomes.stream().map(ComparisonView::json).toList());
  }

  private static JsonObject json(Outcome outcome) {
    return new JsonObject()
        .put("name", outcome.scheme().id())
        .put("moved", outcome.moved())
        .put("moved_needlessly", outcome.movedNeedlessly())
        .put("fullest_before", outcome.fullestBefore())
        .put("fullest_after", outcome.fullestAfter())
        .put("keys_before", outcome.before())
        .put("keys_after", outcome.after());
  }

  private String describeKeys() {
    String count =
        String.format(Locale.ROOT, "%,d key%s", keys.size(), keys.size() == 1 ? "" : "s");
    if (keys.oneIn() > 1) {
      return String.format(Locale.ROOT, "%s (a sample of 1 in %,d)", count, keys.oneIn());
    }
    return keys.offered() == keys.size()
        ? count
        : String.format(Locale.ROOT, "%s (%,d with repeats)", count, keys.offered());
  }

  private static String excess(double fullest) {
    return String.format(Locale.ROOT, "+%.1f%%", 100 * (fullest - 1));
  }

  private static String bar(double fraction) {
    int eighths = (int) Math.round(fraction * BAR_CELLS * 8);
    return "█".repeat(eighths / 8) + EIGHTHS.get(eighths % 8);
  }
}
