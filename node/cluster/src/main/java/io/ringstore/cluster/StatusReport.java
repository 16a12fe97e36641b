package io.ringstore.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import io.ringstore.cluster.repair.Healing;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.ReportLoad;
import io.ringstore.peer.v1.Request;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.storage.Count;
import io.ringstore.storage.Store;
import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeLoad;
import io.ringstore.v1.NodeStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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

  /** {@code keyspace} is empty for all of them. */
  CompletableFuture<ClusterStatus> ofCluster(String keyspace) {
    Metadata metadata = view.metadata();
    double[] owns =
        keyspace.isEmpty()
            ? metadata.ring().ownership()
            : metadata.replication(metadata.keyspace(keyspace)).ownership();
    List<CompletableFuture<NodeStatus>> nodes = new ArrayList<>();
    for (Member member : metadata.members()) {
      nodes.add(of(member, owns[nodes.size()], keyspace));
    }
    return CompletableFuture.allOf(nodes.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            answered ->
                ClusterStatus.newBuilder()
                    .setClusterId(metadata.cluster().getId())
                    .setEpoch(metadata.epoch())
                    .setViewOf(metadata.member(view.self()).getName())
                    .addAllNodes(Lists.transform(nodes, CompletableFuture::join))
                    .build());
  }

  private CompletableFuture<NodeStatus> of(Member member, double owns, String keyspace) {
    NodeStatus.Builder status =
        NodeStatus.newBuilder()
            .setMember(member.toBuilder().clearTokens())
            .setTokens(member.getTokensCount())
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
        .setStoreFailed(store.hasFailed())
        .setHealing(healing.report(tables))
        .build();
  }
}
