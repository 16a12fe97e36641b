package io.ringstore.cli.rows;

import io.ringstore.v1.Projection;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** What a read shows of each row. */
final class ProjectionOptions {
  @Option(
      names = {"--columns", "--column"},
      paramLabel = "COLUMN",
      split = ",",
      description = "Show only these columns, in this order.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--times",
      description = "Also show each cell's write time (microseconds) and TTL left (seconds).")
  private boolean times;

  Projection projection() {
    return Projection.newBuilder().addAllColumns(columns).setCellTimes(times).build();
  }
}
