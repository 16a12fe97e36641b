package io.ringstore.cluster.load;

import io.ringstore.model.key.TokenRange;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Replication;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.ReportSizes;
import io.ringstore.peer.v1.SizeReport;
import io.ringstore.storage.Ledger;
import io.ringstore.storage.Store;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Tells where on the ring this node's bytes lie, from its ledgers and with no row read. */
public final class StoredSizes {
  private StoredSizes() {}

  /** Each range is reported by its first replica alone. Any thread. */
  public static SizeReport report(ReportSizes request, Metadata metadata, Store store, int self) {
    SizeReport.Builder report = SizeReport.newBuilder();
    Map<String, TreeMap<Integer, long[]>> byKeyspace = new TreeMap<>();
    long total = 0;
    for (TableSchema table : metadata.tables()) {
      Replication replication = metadata.replication(table);
      Ledger ledger = store.ledger(table.id());
      if (!ledger.ranges().equals(metadata.ranges())
          || !ledger.isAudited(replication.rangesOf(self))) {
        return report.setUnaudited(true).build();
      }
      TreeMap<Integer, long[]> ranges =
          byKeyspace.computeIfAbsent(TableSchema.keyspaceOf(table.name()), name -> new TreeMap<>());
      for (int range : ledger.occupied()) {
        if (replication.replicas(range)[0] == self) {
          long[] own = ledger.segmentSizes(range);
          long[] sum = ranges.computeIfAbsent(range, none -> new long[own.length]);
          Arrays.setAll(sum, i -> sum[i] + own[i]);
          total += Arrays.stream(own).sum();
        }
      }
    }
    long leastBytes = total / request.getPoints();
    byKeyspace.forEach(
        (keyspace, ranges) -> {
          SizeReport.Points.Builder points = SizeReport.Points.newBuilder();
          ranges.forEach(
              (range, sizes) -> addPoints(points, metadata.ranges().get(range), sizes, leastBytes));
          report.putKeyspaces(keyspace, points.build());
        });
    return report.build();
  }

  /** Takes small segments together. */
  private static void addPoints(
      SizeReport.Points.Builder points, TokenRange range, long[] sizes, long leastBytes) {
    long bytes = 0;
    for (int i = 0; i < sizes.length; i++) {
      bytes += sizes[i];
      TokenRange segment = range.part(i, sizes.length);
      if (segment != null && bytes > 0 && (bytes >= leastBytes || segment.last() == range.last())) {
        points.addTokens(segment.last()).addBytes(bytes);
        bytes = 0;
      }
    }
  }
}
