package io.ringstore.bench;

import static java.lang.Double.NaN;

import com.google.common.base.Joiner;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.TextTable;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The results, as a table or as JSON. A ratio above 1 is in Ringstore's favour. */
final class Report {
  private static final MathContext DIGITS = new MathContext(4);

  private final Map<Row, Map<Side, Figures>> rows = new EnumMap<>(Row.class);

  /** The peak of Ringstore's largest node, from its start to the end of each row. */
  private final Map<Row, Long> peakMib = new EnumMap<>(Row.class);

  void add(Row row, Side side, Figures figures, long peakResidentMib) {
    rows.computeIfAbsent(row, unused -> new EnumMap<>(Side.class)).put(side, figures);
    // Cassandra's resident size only reflects its fixed heap.
    if (side == Side.RINGSTORE) {
      peakMib.put(row, peakResidentMib);
    }
  }

  void printTable(PrintWriter out) {
    TextTable table =
        new TextTable(
                "row",
                "store",
                "result",
                "unit",
                "ratio",
                "goal",
                "p50 ms",
                "p99 ms",
                "CPU us",
                "failed",
                "peak MiB")
            .alignRight(2, 4, 5, 6, 7, 8, 9, 10);
    rows.forEach(
        (row, sides) ->
            sides.forEach(
                (side, figures) -> {
                  boolean ours = side == Side.RINGSTORE;
                  String format = row.lessIsBetter() ? "%.3f" : "%,.0f";
                  table.add(
                      row.toString(),
                      side.toString(),
                      text(figures.value(), format),
                      row.unit,
                      text(ours ? ratio(row, sides) : NaN, "%.2fx"),
                      text(ours ? row.goal() : NaN, "%.1fx"),
                      text(figures.p50Millis(), "%.2f"),
                      text(figures.p99Millis(), "%.2f"),
                      text(figures.cpuMicros(), "%.1f"),
                      Long.toString(figures.failed()),
                      ours ? String.valueOf(peakMib.get(row)) : "");
                  if (row.baseline().isPresent()) {
                    String value = text(figures.baseline(), format);
                    table.add(
                        row.toString(),
                        row.baseline().get(),
                        value,
                        row.unit,
                        "",
                        "",
                        "",
                        "",
                        "",
                        "",
                        "");
                  }
                }));
    table.print(out);
    out.println();
    rows.forEach(
        (row, sides) ->
            sides.forEach(
                (side, figures) -> {
                  if (!figures.counts().isEmpty()) {
                    String counts =
                        Joiner.on(", ").withKeyValueSeparator(' ').join(figures.counts());
                    out.println(row + ", " + side + ": " + counts + ".");
                  }
                }));
    out.println(
        "CPU us: of all nodes, for each operation or row. A scan's latency is a whole pass.");
    out.println("peak MiB: the most that one node has had resident, up to the end of that row.");
  }

  JsonObject toJson() {
    JsonObject all = new JsonObject();
    rows.forEach(
        (row, sides) -> {
          JsonObject json = new JsonObject();
          sides.forEach((side, figures) -> json.put(side.toString(), number(figures.value())));
          json.put("ratio", number(ratio(row, sides)))
              .put("goal", number(row.goal()))
              .put("unit", row.unit);
          sides.forEach(
              (side, figures) -> {
                row.baseline()
                    .map(name -> name.toLowerCase(Locale.ROOT).replace(' ', '_'))
                    .ifPresent(key -> json.put(key, number(figures.baseline())));
                figures.counts().forEach((name, count) -> json.put(side + "_" + name, count));
                json.put(side + "_p50_ms", number(figures.p50Millis()))
                    .put(side + "_p99_ms", number(figures.p99Millis()))
                    .put(side + "_cpu_us", number(figures.cpuMicros()))
                    .put(side + "_failed", figures.failed());
              });
          all.put(row.toString(), json.put("ringstore_peak_mib", peakMib.get(row)));
        });
    return new JsonObject().put("rows", all);
  }

  private static double ratio(Row row, Map<Side, Figures> sides) {
    Figures ours = sides.get(Side.RINGSTORE);
    Figures theirs = sides.get(Side.CASSANDRA);
    if (ours == null) {
      return NaN;
    }
    double other = theirs != null ? theirs.value() : ours.baseline();
    return row.lessIsBetter() ? other / ours.value() : ours.value() / other;
  }

  private static String text(double value, String format) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
  }

  private static @Nullable Double number(double value) {
    return Double.isNaN(value) ? null : BigDecimal.valueOf(value).round(DIGITS).doubleValue();
  }
}
