package io.ringstore.cli.ring;

import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.TextTable;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Replication;
import io.ringstore.ring.TokenRing;
import io.ringstore.v1.Cluster;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The ring's token ranges, each (start, end], with its owner and a keyspace's replicas. */
final class RangeList {
  private record Range(long start, long end, double share, String owner, List<String> replicas) {}

  private final List<Range> ranges = new ArrayList<>();
  private final boolean replicated;

  /** With an empty {@code keyspace}, only owners are listed. */
  RangeList(Cluster cluster, String keyspace) {
    Metadata metadata = Metadata.of(cluster);
    TokenRing ring = metadata.layout().ring();
    replicated = !keyspace.isEmpty();
    Replication replication = replicated ? metadata.replication(metadata.keyspace(keyspace)) : null;
    for (int i = 0; i < ring.size(); i++) {
      long end = ring.token(i);
      int[] replicas =
          replication == null ? new int[0] : replication.replicas(metadata.ranges().indexOf(end));
      ranges.add(
          new Range(
              ring.token(Math.floorMod(i - 1, ring.size())),
              end,
              ring.width(i),
              metadata.layout().holders().get(ring.owner(i)).getName(),
              Arrays.stream(replicas).mapToObj(n -> metadata.member(n).getName()).toList()));
    }
  }

  void print(PrintWriter out) {
    TextTable table =
        new TextTable("After token", "Through token", "Share", replicated ? "Replicas" : "Owner")
            .alignRight(0, 1, 2);
    for (Range range : ranges) {
      table.add(
          Long.toString(range.start()),
          Long.toString(range.end()),
          String.format(Locale.ROOT, "%.3f%%", 100 * range.share()),
          replicated ? String.join(", ", range.replicas()) : range.owner());
    }
    table.print(out);
  }

  List<JsonObject> json() {
    return ranges.stream().map(this::json).toList();
  }

  private JsonObject json(Range range) {
    JsonObject json =
        new JsonObject()
            .put("start", Long.toString(range.start()))
            .put("end", Long.toString(range.end()))
            .put("share", range.share())
            .put("owner", range.owner());
    return replicated ? json.put("replicas", range.replicas()) : json;
  }
}
