package io.ringstore.cluster.load;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.ringstore.model.key.Key;
import io.ringstore.model.metadata.Layout;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.HeatReport;
import io.ringstore.peer.v1.HeatSample;
import io.ringstore.v1.Heat;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeHeat;
import io.ringstore.v1.PartitionHeat;
import io.ringstore.v1.RangeHeat;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Adds up the nodes' samples by partition, and describes the result. */
final class HeatView {
  private static final double TOO_HOT = 0.5;

  /** In a cluster at rest, a single request would be most of a node's work. */
  private static final double LEAST_HOT_PER_SECOND = 10;

  /** The requests a second for one partition. */
  private static final class Rates {
    final TableSchema table;
    final Key partition;
    double reads;
    double writes;
    double shed;

    Rates(TableSchema table, Key partition) {
      this.table = table;
      this.partition = partition;
    }

    Load load() {
      return new Load(TableSchema.keyspaceOf(table.name()), partition.token(), writes, reads);
    }
  }

  private final Metadata metadata;
  private final Map<Integer, HeatReport> reports;
  private final Map<Key, Rates> partitions = new TreeMap<>();

  HeatView(Metadata metadata, Map<Integer, HeatReport> reports) {
    this.metadata = metadata;
    this.reports = reports;
    reports.values().forEach(report -> report.getSamplesList().forEach(this::add));
  }

  List<Load> loads() {
    return partitions.values().stream().map(Rates::load).toList();
  }

  Heat of(List<TableSchema> scope, int limit) {
    Set<TableSchema> tables = new HashSet<>(scope);
    List<Rates> shown =
        partitions.values().stream().filter(rates -> tables.contains(rates.table)).toList();
    double meanWork =
        partitions.values().stream()
                .mapToDouble(rates -> work(rates) * replicas(rates).size())
                .sum()
            / metadata.layout().holders().size();
    return Heat.newBuilder()
        .setRequestsPerSecond(shown.stream().mapToDouble(rates -> rates.reads + rates.writes).sum())
        .addAllNodes(nodes())
        .addAllPartitions(
            shown.stream()
                .sorted(
                    Comparator.comparingDouble(rates -> -(rates.reads + rates.writes + rates.shed)))
                .limit(limit)
                .map(rates -> describe(rates).setTooHot(isTooHot(rates, meanWork)).build())
                .toList())
        .addAllRanges(hottestRanges(shown, limit))
        .build();
  }

  private void add(HeatSample sample) {
    Key key = Key.of(sample.getPartition());
    TableSchema table = metadata.findTable(key.table());
    if (table == null) {
      return;
    }
    Rates rates = partitions.computeIfAbsent(key, none -> new Rates(table, key));
    switch (sample.getKind()) {
      case WRITE -> rates.writes += sample.getPerSecond();
      case SHED -> rates.shed += sample.getPerSecond();
      default -> rates.reads += sample.getPerSecond();
    }
  }

  private List<NodeHeat> nodes() {
    Map<String, Double> served = new HashMap<>();
    Map<String, Integer> weights = new HashMap<>();
    for (Member member : metadata.layout().holders()) {
      if (reports.containsKey(member.getNumber())) {
        served.merge(member.getDc(), servedBy(member), Double::sum);
        weights.merge(member.getDc(), Layout.weight(member), Integer::sum);
      }
    }
    List<NodeHeat> nodes = new ArrayList<>();
    for (Member member : metadata.layout().holders()) {
      double due =
          served.getOrDefault(member.getDc(), 0.0)
              * Layout.weight(member)
              / weights.getOrDefault(member.getDc(), 1);
      nodes.add(
          NodeHeat.newBuilder()
              .setNode(member.getName())
              .setUp(reports.containsKey(member.getNumber()))
              .setServedPerSecond(servedBy(member))
              .setRelativeLoad(due == 0 ? 0 : servedBy(member) / due)
              .build());
    }
    return nodes;
  }

  private PartitionHeat.Builder describe(Rates rates) {
    List<ColumnSchema> columns = rates.table.partitionKey();
    PartitionHeat.Builder heat =
        PartitionHeat.newBuilder()
            .setTable(rates.table.name())
            .addAllKeyColumns(Lists.transform(columns, ColumnSchema::name))
            .setToken(rates.partition.token())
            .setReadsPerSecond(rates.reads)
            .setWritesPerSecond(rates.writes)
            .setShedPerSecond(rates.shed)
            .addAllReplicas(replicas(rates));
    if (rates.partition.bytes().length > Key.HEADER_BYTES) {
      Value[] values = new Value[columns.size()];
      rates.table.keys().decodePartition(rates.partition, values);
      heat.addAllPartitionKey(Arrays.asList(values));
    }
    return heat;
  }

  private List<RangeHeat> hottestRanges(List<Rates> shown, int limit) {
    Map<Map.Entry<String, Integer>, RangeHeat.Builder> ranges = new LinkedHashMap<>();
    for (Rates rates : shown) {
      int index = metadata.ranges().indexOf(rates.partition.token());
      RangeHeat.Builder range =
          ranges.computeIfAbsent(
              Map.entry(rates.load().keyspace(), index),
              key ->
                  RangeHeat.newBuilder()
                      .setKeyspace(key.getKey())
                      .setFirstToken(metadata.ranges().get(index).first())
                      .setLastToken(metadata.ranges().get(index).last())
                      .addAllReplicas(replicas(rates)));
      range.setRequestsPerSecond(range.getRequestsPerSecond() + rates.reads + rates.writes);
    }
    return ranges.values().stream()
        .sorted(Comparator.comparingDouble(range -> -range.getRequestsPerSecond()))
        .limit(limit)
        .map(RangeHeat.Builder::build)
        .toList();
  }

  private boolean isTooHot(Rates rates, double meanWork) {
    return rates.reads + rates.writes >= LEAST_HOT_PER_SECOND && work(rates) > TOO_HOT * meanWork;
  }

  /** What a partition costs each of its replicas. */
  private double work(Rates rates) {
    return rates.load().perReplica(replicas(rates).size());
  }

  private List<String> replicas(Rates rates) {
    return Lists.transform(
        Ints.asList(metadata.replicas(rates.table, rates.partition.token())), metadata::nameOf);
  }

  private double servedBy(Member member) {
    return reports
        .getOrDefault(member.getNumber(), HeatReport.getDefaultInstance())
        .getServedPerSecond();
  }
}
