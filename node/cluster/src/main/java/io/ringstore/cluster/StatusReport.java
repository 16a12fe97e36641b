package io.ringstore.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.cluster.member.Futures;
import io.ringstore.cluster.member.Release;
import io.ringstore.cluster.repair.Healing;
import io.ringstore.cluster.topology.Availabilities;
import io.ringstore.model.metadata.Layout;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Shift;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.ReportLoad;
import io.ringstore.peer.v1.Request;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.storage.Count;
import io.ringstore.storage.Store;
import io.ringstore.v1.Availability;
import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeLoad;
import io.ringstore.v1.NodeStatus;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;

/** Reports what each node stores and how well it is healing. The control loop owns it. */
final class StatusReport {
  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  private final Messenger messenger;
  private final ClusterView view;
  private final Store store;
  private final Healing healing;

  StatusReport(Messenger messenger, Store store, Healing healing) {
    this.messenger = messenger;
    this.view = messenger.view();
    this.store = store;
    this.healing = healing;
  }

  CompletableFuture<ClusterStatus> ofCluster(GetStatusRequest request) {
    Metadata metadata = view.metadata();
    String keyspace = request.getKeyspace();
    List<Keyspace> keyspaces =
        keyspace.isEmpty()
            ? metadata.cluster().getKeyspacesList()
            : List.of(metadata.keyspace(keyspace));
    Map<Integer, Double> owns =
        keyspace.isEmpty()
            ? metadata.layout().ownership()
            : metadata.replication(keyspaces.get(0)).ownership();
    List<Integer> assumedDown =
        request.getAssumeDownList().stream()
            .map(name -> metadata.member(name).getNumber())
            .toList();
    List<CompletableFuture<NodeStatus>> asked =
        metadata.members().stream()
            .map(member -> of(member, owns.getOrDefault(member.getNumber(), 0.0), keyspace))
            .toList();
    return Futures.allAsList(asked)
        .thenApplyAsync(
            nodes -> {
              BitSet usable = new BitSet();
              nodes.stream()
                  .filter(StatusReport::isUsable)
                  .forEach(node -> usable.set(node.getMember().getNumber()));
              assumedDown.forEach(usable::clear);
              Map<Shift, Availability> byPlacement = new HashMap<>();
              return ClusterStatus.newBuilder()
                  .setClusterId(metadata.cluster().getId())
                  .setEpoch(metadata.epoch())
                  .setFeatureLevel(metadata.state().getFeatureLevel())
                  .setViewOf(metadata.nameOf(view.self()))
                  .addAllNodes(nodes)
                  .addAllAvailability(
                      keyspaces.stream()
                          .map(
                              each ->
                                  byPlacement
                                      .computeIfAbsent(
                                          metadata.shift(each),
                                          shift -> Availabilities.of(metadata, each, usable::get))
                                      .toBuilder()
                                      .setKeyspace(each.getName())
                                      .build())
                          .toList())
                  .setPlan(metadata.state().getPlan().getDescription())
                  .build();
            },
            store.threads().background());
  }

  private static boolean isUsable(NodeStatus node) {
    return node.getUp()
        && !node.getLoad().getStoreFailed()
        && !node.getLoad().getDiskFull()
        && node.getLoad().getHealing().getRebuildingRanges() == 0;
  }

  private CompletableFuture<NodeStatus> of(Member member, double owns, String keyspace) {
    NodeStatus.Builder status =
        NodeStatus.newBuilder()
            .setMember(member.toBuilder().clearTokens().clearExtraTokens())
            .setTokens(Layout.weight(member))
            .setExtraTokens(member.getExtraTokensCount())
            .setOwns(owns);
    if (!view.isAlive(member.getNumber())) {
      return completedFuture(status.build());
    }
    return messenger
        .call(
            member.getNumber(),
            Request.newBuilder().setReportLoad(ReportLoad.newBuilder().setKeyspace(keyspace)),
            TIMEOUT)
        .thenApply(
            reply ->
                (reply.hasLoad() ? status.setUp(true).setLoad(reply.getLoad()) : status).build());
  }

  NodeLoad ofThisNode(String keyspace) {
    List<TableSchema> tables = view.metadata().tablesIn(keyspace);
    ToLongFunction<Count> total =
        count -> tables.stream().mapToLong(table -> store.ledger(table.id()).count(count)).sum();
    return NodeLoad.newBuilder()
        .setRows(total.applyAsLong(Count.ROWS))
        .setTombstones(total.applyAsLong(Count.TOMBSTONES))
        .setBytes(total.applyAsLong(Count.BYTES))
        .setNotes(total.applyAsLong(Count.NOTES))
        .setStoreFailed(store.hasFailed())
        .setDiskFull(store.isFull())
        .setRelease(Release.VERSION)
        .setFeatureLevel(Metadata.FEATURE_LEVEL)
        .setHealing(healing.report(tables))
        .build();
  }
}
