package io.ringstore.cluster.load;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.HeatReport;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.ReportHeat;
import io.ringstore.peer.v1.ReportSizes;
import io.ringstore.peer.v1.Request;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.v1.GetHeatRequest;
import io.ringstore.v1.Heat;
import io.ringstore.v1.Member;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Rebalance;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Asks all members where their requests and their bytes are. The control loop owns it. */
public final class LoadSurvey {
  private static final Duration TIMEOUT = Duration.ofSeconds(3);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int RETRIES = 50;
  private static final int USUAL_SECONDS = 10;
  private static final int USUAL_LIMIT = 10;
  private static final int GREATEST_LIMIT = 1_000;

  /** Fewer would show chance rather than heat. */
  private static final int LEAST_REQUESTS = 1_000;

  private static final int POINTS_IN_ALL = 200_000;

  private final Messenger messenger;
  private final Executor background;

  public LoadSurvey(Messenger messenger, Executor background) {
    this.messenger = messenger;
    this.background = background;
  }

  public CompletableFuture<Heat> heat(GetHeatRequest request) {
    Metadata metadata = messenger.view().metadata();
    List<TableSchema> tables = metadata.tablesIn(request.getScope());
    int seconds =
        setting("seconds", request.getSeconds(), USUAL_SECONDS, RecentTraffic.KEPT_SECONDS);
    int limit = setting("limit", request.getLimit(), USUAL_LIMIT, GREATEST_LIMIT);
    return askForHeat(metadata, seconds)
        .thenApplyAsync(reports -> new HeatView(metadata, reports).of(tables, limit), background);
  }

  /** What a rebalance by this measure is to even out. Nothing for ownership. */
  public CompletableFuture<List<Load>> measure(Rebalance.Measure by) {
    return switch (by) {
      case MEASURE_UNSPECIFIED, OWNERSHIP -> completedFuture(List.of());
      case SIZE -> bytes(RETRIES);
      case HEAT -> requests();
      case UNRECOGNIZED -> throw new Refusal(Reason.INVALID_REQUEST, "unknown measure");
    };
  }

  private CompletableFuture<List<Load>> requests() {
    Metadata metadata = messenger.view().metadata();
    return askForHeat(metadata, RecentTraffic.KEPT_SECONDS)
        .thenApplyAsync(
            reports -> {
              requireEveryHolder(metadata, reports.keySet());
              List<Load> loads = new HeatView(metadata, reports).loads();
              double rate =
                  loads.stream().mapToDouble(load -> load.onEach() + load.onQuorum()).sum();
              if (rate * RecentTraffic.KEPT_SECONDS < LEAST_REQUESTS) {
                throw new Refusal(
                    Reason.CONFLICT,
                    "the last minute had too few requests to tell where the heat is; run it under the usual load");
              }
              return loads;
            },
            background);
  }

  private CompletableFuture<List<Load>> bytes(int retries) {
    Metadata metadata = messenger.view().metadata();
    ReportSizes.Builder question = ReportSizes.newBuilder().setPoints(pointsEach(metadata));
    return askAll(metadata, Request.newBuilder().setReportSizes(question))
        .thenCompose(
            replies -> {
              requireEveryHolder(metadata, Maps.filterValues(replies, Reply::hasSizes).keySet());
              if (replies.values().stream().noneMatch(reply -> reply.getSizes().getUnaudited())) {
                return CompletableFuture.supplyAsync(() -> loadsOf(replies.values()), background);
              }
              if (retries == 0) {
                throw new Refusal(
                    Reason.CONFLICT,
                    "nodes are still measuring the ranges that the last plan cut; try again soon");
              }
              return messenger.loop().pause(RETRY_NANOS).thenCompose(paused -> bytes(retries - 1));
            });
  }

  private static List<Load> loadsOf(Collection<Reply> replies) {
    List<Load> loads = new ArrayList<>();
    for (Reply reply : replies) {
      reply
          .getSizes()
          .getKeyspacesMap()
          .forEach(
              (keyspace, points) -> {
                for (int i = 0; i < points.getTokensCount(); i++) {
                  loads.add(
                      new Load(keyspace, points.getTokens(i), (double) points.getBytes(i), 0));
                }
              });
    }
    return loads;
  }

  private CompletableFuture<Map<Integer, HeatReport>> askForHeat(Metadata metadata, int seconds) {
    ReportHeat.Builder question =
        ReportHeat.newBuilder().setSeconds(seconds).setSamples(pointsEach(metadata));
    return askAll(metadata, Request.newBuilder().setReportHeat(question))
        .thenApply(
            replies ->
                Maps.transformValues(Maps.filterValues(replies, Reply::hasHeat), Reply::getHeat));
  }

  private CompletableFuture<SortedMap<Integer, Reply>> askAll(
      Metadata metadata, Request.Builder request) {
    return messenger.callLiving(
        Lists.transform(metadata.members(), Member::getNumber), request, TIMEOUT);
  }

  private static int pointsEach(Metadata metadata) {
    return Ints.constrainToRange(POINTS_IN_ALL / metadata.members().size(), 128, 4_096);
  }

  private static void requireEveryHolder(Metadata metadata, Set<Integer> answered) {
    for (Member member : metadata.layout().holders()) {
      if (!answered.contains(member.getNumber())) {
        throw new Refusal(
            Reason.CONFLICT,
            "%s did not report its load; start it, or remove it",
            member.getName());
      }
    }
  }

  private static int setting(String name, int asked, int usual, int greatest) {
    if (asked < 0 || asked > greatest) {
      throw new Refusal(
          Reason.INVALID_REQUEST, "%s must be from 1 to %d, not %d", name, greatest, asked);
    }
    return asked == 0 ? usual : asked;
  }
}
