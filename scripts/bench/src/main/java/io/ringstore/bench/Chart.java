package io.ringstore.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Draws each row's ratio to Cassandra as a bar on a log scale, with a tick at its goal. */
final class Chart {
  private static final int WIDTH = 760;
  private static final int TOP = 56;
  private static final int ROW_HEIGHT = 20;
  private static final int NAMES_END = 110;
  private static final int LEAST_X = 170;
  private static final int MOST_X = 750;
  private static final double LEAST_RATIO = 0.5;
  private static final double MOST_RATIO = 50;

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  /** {@code results} holds what {@code --json} printed. */
  static String of(Path results) throws IOException {
    JsonNode json = new ObjectMapper().readTree(results.toFile()).required("rows");
    List<Row> rows =
        Arrays.stream(Row.values())
            .filter(row -> !row.isRingstoreOnly())
            .filter(row -> json.path(row.toString()).path("ratio").isNumber())
            .toList();
    Chart chart = new Chart();
    chart.frame(TOP + rows.size() * ROW_HEIGHT);
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      chart.bar(TOP + i * ROW_HEIGHT, row, json.get(row.toString()).get("ratio").asDouble());
    }
    return chart.svg + "</svg>\n";
  }

  private void frame(int bottom) {
    line(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
        WIDTH, bottom + 8);
    line("<rect width='%d' height='%d' fill='white'/>", WIDTH, bottom + 8);
    line(
        "<text x='10' y='20' font-size='13'>%s</text>",
        "Times as fast as Cassandra, on a log scale. A tick is the goal; orange is short of it.");
    for (int ratio : new int[] {1, 2, 3, 5, 10, 20}) {
      line("<path d='M%.1f %dV%d' stroke='#ccc'/>", x(ratio), TOP - 6, bottom);
      line("<text x='%.1f' y='%d' text-anchor='middle'>%dx</text>", x(ratio), TOP - 10, ratio);
    }
  }

  private void bar(int top, Row row, double ratio) {
    line("<text x='%d' y='%d' text-anchor='end'>%s</text>", NAMES_END, top + 12, row);
    line("<text x='%d' y='%d' text-anchor='end'>%.1fx</text>", LEAST_X - 4, top + 12, ratio);
    line(
        "<path d='M%.1f %dH%.1f' stroke='%s' stroke-width='14'/>",
        x(1), top + 8, x(ratio), ratio < row.goal() ? "#e08a2c" : "#3b78b5");
    if (!Double.isNaN(row.goal())) {
      line("<path d='M%.1f %dv18' stroke='black' stroke-width='2'/>", x(row.goal()), top - 1);
    }
  }

  private static double x(double ratio) {
    double share = Math.log(ratio / LEAST_RATIO) / Math.log(MOST_RATIO / LEAST_RATIO);
    return LEAST_X + (MOST_X - LEAST_X) * Math.max(0, Math.min(share, 1));
  }

  @FormatMethod
  private void line(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
