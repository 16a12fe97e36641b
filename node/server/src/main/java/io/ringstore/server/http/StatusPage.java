package io.ringstore.server.http;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.cluster.topology.Plans;
import io.ringstore.peer.v1.BucketCounts;
import io.ringstore.peer.v1.PageReport;
import io.ringstore.peer.v1.RequestTotals;
import io.ringstore.server.metrics.Operation;
import io.ringstore.server.metrics.RequestCounts;
import io.ringstore.server.runtime.Presence;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.GetStatusRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The status page's files, and the two documents that it draws. Thread-safe. */
final class StatusPage {
  /** A survey asks every node, so however many are watching, they share one this often. */
  private static final Duration SURVEY_GAP = Duration.ofSeconds(1);

  private final Supplier<Presence> presence;
  private final Duration timeout;
  private final Supplier<CompletableFuture<PageReport>> survey =
      Suppliers.memoizeWithExpiration(this::survey, SURVEY_GAP);

  StatusPage(Supplier<Presence> presence, Duration timeout) {
    this.presence = presence;
    this.timeout = timeout;
  }

  /** Empty if the path is not the page's. Blocks, and throws if the node cannot report. */
  Optional<Answer> answer(String path) throws IOException {
    return Optional.ofNullable(
        switch (path) {
          case "/" -> file("/index.html", "text/html");
          case "/page.css" -> file(path, "text/css");
          case "/icon.svg" -> file(path, "image/svg+xml");
          case "/page.js", "/dom.js", "/amounts.js", "/ring.js", "/traffic.js", "/cluster.js" ->
              file(path, "text/javascript");
          case "/status.json" ->
              json(survey.get().join().toBuilder().setRequests(totals()).build());
          case "/ring.json" -> json(ring());
          default -> null;
        });
  }

  private CompletableFuture<PageReport> survey() {
    ClusterNode node = presence.get().require();
    return node.status(GetStatusRequest.getDefaultInstance())
        .thenCombine(
            node.plans(Plans::status),
            (cluster, plans) -> PageReport.newBuilder().setCluster(cluster).setPlans(plans).build())
        .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
  }

  private RequestTotals totals() {
    RequestCounts requests = presence.get().requests();
    RequestTotals.Builder totals =
        RequestTotals.newBuilder()
            .setAtSeconds(System.nanoTime() / 1e9)
            .addAllBoundsSeconds(Doubles.asList(RequestCounts.boundsSeconds()))
            .setFailures(requests.failures());
    for (Operation operation : Operation.values()) {
      totals.putOperations(
          operation.label(),
          BucketCounts.newBuilder().addAllCounts(Longs.asList(requests.counts(operation))).build());
    }
    return totals.build();
  }

  /** The members with their tokens, which the page asks for once an epoch. */
  private Cluster ring() {
    Cluster cluster = presence.get().require().membership().metadata().cluster();
    return Cluster.newBuilder().addAllMembers(cluster.getMembersList()).build();
  }

  private static Answer json(Message message) throws IOException {
    return new Answer(
        HTTP_OK,
        "application/json",
        JsonFormat.printer()
            .alwaysPrintFieldsWithNoPresence()
            .omittingInsignificantWhitespace()
            .print(message));
  }

  private static Answer file(String path, String type) throws IOException {
    return new Answer(
        HTTP_OK,
        type + "; charset=utf-8",
        Resources.toString(Resources.getResource(StatusPage.class, "page" + path), UTF_8));
  }
}
