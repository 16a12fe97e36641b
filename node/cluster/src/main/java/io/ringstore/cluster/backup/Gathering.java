package io.ringstore.cluster.backup;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.Timestamp;
import io.ringstore.cluster.member.Membership;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.FetchMetadata;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Survey;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.peer.Replies;
import io.ringstore.v1.GatherWritesResponse;
import io.ringstore.v1.Keyspace;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The first step of a backup. A write at ONE may be on a single replica, or on a former one. Once
 * no handover is owed and the replicas have been repaired, every replica has it: from then on any
 * quorum will do, and a node may fail or a plan begin.
 *
 * <p>A plan that is already running may have made its copies before the repair. Its joint quorums
 * include the old replicas, so the result holds only until that plan ends.
 *
 * <p>The control loop owns it.
 */
final class Gathering {
  private static final Duration FETCH_TIMEOUT = Duration.ofSeconds(5);

  /** A repair's call ends when its link breaks; this only bounds one that hangs. */
  private static final Duration REPAIR_TIMEOUT = Duration.ofDays(1);

  private final Messenger messenger;
  private final Membership membership;
  private final String scope;
  private final GatherWritesResponse.Builder response = GatherWritesResponse.newBuilder();

  Gathering(Messenger messenger, Membership membership, String scope, long nowMicros) {
    this.messenger = messenger;
    this.membership = membership;
    this.scope = scope;
    response.setTime(
        Timestamp.newBuilder()
            .setSeconds(nowMicros / 1_000_000)
            .setNanos((int) (nowMicros % 1_000_000) * 1000));
  }

  CompletableFuture<GatherWritesResponse> run() {
    return fetchLatest(
            Arrays.stream(membership.peers()).filter(membership::isAlive).boxed().toList())
        .thenComposeAsync(fetched -> gather(membership.metadata()), messenger.loop())
        .thenApply(done -> response.build());
  }

  private CompletableFuture<Void> gather(Metadata metadata) {
    List<TableSchema> tables = metadata.tablesIn(scope);
    describe(metadata, tables);
    NavigableSet<Integer> replicas = new TreeSet<>();
    NavigableSet<Integer> former = new TreeSet<>();
    int[] ranges = IntStream.range(0, metadata.ranges().size()).toArray();
    for (String keyspace :
        tables.stream().map(table -> TableSchema.keyspaceOf(table.name())).distinct().toList()) {
      metadata.replication(metadata.keyspace(keyspace)).holdersOf(ranges).forEach(replicas::add);
      metadata.state().getHandoversMap().entrySet().stream()
          .filter(owed -> owed.getValue().containsRanges(keyspace))
          .forEach(owed -> former.add(owed.getKey()));
    }
    Stream.concat(replicas.stream(), former.stream())
        .distinct()
        .filter(member -> !membership.isAlive(member))
        .forEach(member -> response.addDown(metadata.nameOf(member)));
    if (!former.isEmpty()) {
      response.setObstacle(metadata.nameOf(former.first()) + " is handing over its former ranges");
    }
    return response.getDownCount() > 0 || !former.isEmpty()
        ? completedFuture(null)
        : repair(metadata, tables, replicas);
  }

  private void describe(Metadata metadata, List<TableSchema> tables) {
    response
        .setClusterId(metadata.cluster().getId())
        .setEpoch(metadata.epoch())
        .setPlan(metadata.state().getPlan().getId());
    tables.forEach(table -> response.addTables(table.definition()));
    String only = scope.contains(".") ? TableSchema.keyspaceOf(scope) : scope;
    for (Keyspace keyspace : metadata.cluster().getKeyspacesList()) {
      if (only.isEmpty() || only.equals(keyspace.getName())) {
        response.addKeyspaces(keyspace);
      }
    }
  }

  private CompletableFuture<Void> repair(
      Metadata metadata, List<TableSchema> tables, NavigableSet<Integer> replicas) {
    Survey.Builder survey = Survey.newBuilder().addAllMembers(replicas);
    tables.forEach(table -> survey.addTables(table.id()));
    return askAll(
            replicas,
            Request.newBuilder().setSurvey(survey),
            REPAIR_TIMEOUT,
            reply -> {
              reply.getSurvey().getProblemsList().stream().limit(1).forEach(response::setObstacle);
              return completedFuture(true);
            })
        .thenCompose(repaired -> fetchLatest(replicas))
        .thenRunAsync(
            () -> {
              // Each replica chose its part of the repair by the placement that it knew.
              if (membership.metadata().state().getPlacementEpoch()
                  != metadata.state().getPlacementEpoch()) {
                response.setObstacle("a plan has just begun or ended");
              }
            },
            messenger.loop());
  }

  /** This node may have missed a table, or a plan, that others already serve. */
  private CompletableFuture<Void> fetchLatest(Collection<Integer> members) {
    return askAll(
        members,
        Request.newBuilder().setFetchMetadata(FetchMetadata.getDefaultInstance()),
        FETCH_TIMEOUT,
        reply -> membership.install(reply.getMetadata().getState()));
  }

  private CompletableFuture<Void> askAll(
      Collection<Integer> members,
      Request.Builder request,
      Duration timeout,
      Function<Reply, CompletableFuture<?>> onReply) {
    return CompletableFuture.allOf(
        members.stream()
            .map(
                member ->
                    messenger
                        .call(member, request.clone(), timeout)
                        .thenCompose(
                            reply -> {
                              noteFailure(member, reply.getVerdict());
                              return onReply.apply(reply);
                            }))
            .toArray(CompletableFuture<?>[]::new));
  }

  private void noteFailure(int member, Verdict verdict) {
    if (verdict != Verdict.DONE) {
      response.setObstacle(Replies.describe(membership.metadata().nameOf(member), verdict));
    }
  }
}
