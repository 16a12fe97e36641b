package io.ringstore.server;

import static io.ringstore.server.ObservedNode.TABLE;
import static io.ringstore.server.Requests.delete;
import static io.ringstore.server.Requests.get;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.TestCluster.await;
import static io.ringstore.v1.Consistency.ALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import com.google.protobuf.util.JsonFormat;
import io.ringstore.peer.v1.PageReport;
import io.ringstore.server.disk.StartException;
import io.ringstore.server.http.HttpPort;
import io.ringstore.server.metrics.RequestCounts;
import io.ringstore.v1.Call;
import io.ringstore.v1.Result;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HttpPortTest {
  private static final Path ROOT = Path.of("../..");
  private static final Pattern METRIC = Pattern.compile("\\b(ringstore|jvm|process)_[a-z0-9_]+");
  private static final String LATENCY = "ringstore_request_duration_seconds";

  private ObservedNode shared;

  @BeforeAll
  void start(@TempDir Path directory) {
    shared = new ObservedNode(directory);
    shared.found();
    shared.createTable();
  }

  @AfterAll
  void stop() {
    shared.close();
  }

  @Test
  void aNodeIsAliveThroughoutButReadyOnlyFromFoundingUntilItDrains(@TempDir Path directory)
      throws IOException {
    try (ObservedNode fresh = new ObservedNode(directory)) {
      assertThat(fresh.status("/livez")).isEqualTo(200);
      assertThat(fresh.status("/readyz")).isEqualTo(503);
      assertThat(fresh.status("/status.json")).isEqualTo(503);
      assertThat(fresh.metrics())
          .containsEntry("ringstore_ready", 0.0)
          .doesNotContainKey("ringstore_rows");

      fresh.found();
      assertThat(fresh.text("/readyz")).isEqualTo("ok\n");
      assertThat(fresh.metrics())
          .containsEntry("ringstore_ready", 1.0)
          .containsKey("ringstore_rows");

      fresh.node.presence().drain(Duration.ZERO, () -> false);
      assertThat(fresh.status("/livez")).isEqualTo(200);
      assertThat(fresh.status("/readyz")).isEqualTo(503);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /, 200",
    "GET, /metrics/more, 404",
    "GET, /../HttpPort.class, 404",
    "DELETE, /metrics, 405"
  })
  void onlyKnownPathsAreServed(String method, String path, int status) throws IOException {
    HttpURLConnection call = shared.call(path);
    call.setRequestMethod(method);
    assertThat(call.getResponseCode()).isEqualTo(status);
  }

  @Test
  void stalledClientsDoNotHoldUpAProbe() throws IOException {
    try (Closer stalled = Closer.create()) {
      for (int i = 0; i < 100; i++) {
        Socket socket =
            stalled.register(new Socket(InetAddress.getLoopbackAddress(), shared.http.port()));
        socket.getOutputStream().write("GET /met".getBytes(UTF_8));
      }
      HttpURLConnection probe = shared.call("/livez");
      probe.setReadTimeout(60_000);
      assertThat(probe.getResponseCode()).isEqualTo(200);
    }
  }

  @Test
  void aTakenPortNamesTheSetting() {
    HostAndPort taken = HostAndPort.fromParts("127.0.0.1", shared.http.port());
    assertThatThrownBy(() -> HttpPort.start(taken, shared.node, shared.config).close())
        .isInstanceOf(StartException.class)
        .hasMessageContainingAll(taken.toString(), "http_listen");
  }

  @Test
  void metricsFollowRequests() {
    Map<String, Double> before = shared.metrics();
    shared.data().mutate(put(TABLE, 1, "one", ALL));
    shared.data().mutate(put(TABLE, 2, "two", ALL));
    shared.data().mutate(delete(TABLE, 3, ALL));
    shared.data().get(get(TABLE, 1, ALL));
    assertThatThrownBy(() -> shared.data().get(get("ks.secret", 1, ALL)))
        .hasMessageContaining("secret");
    Map<String, Double> after = shared.metrics();

    assertThat(after.keySet()).isEqualTo(before.keySet());
    Map<String, Double> gain =
        Maps.transformEntries(after, (name, value) -> value - before.get(name));
    assertThat(gain)
        .containsEntry(LATENCY + "_count{operation=\"mutate\"}", 3.0)
        .containsEntry(LATENCY + "_count{operation=\"get\"}", 2.0)
        .containsEntry(LATENCY + "_count{operation=\"scan\"}", 0.0)
        .containsEntry("ringstore_request_errors_total{reason=\"UNKNOWN_TABLE\"}", 1.0)
        .containsEntry("ringstore_request_errors_total{reason=\"TIMEOUT\"}", 0.0)
        .containsEntry("ringstore_rows", 2.0)
        .containsEntry("ringstore_tombstones", 1.0);
    assertThat(gain.get(LATENCY + "_sum{operation=\"mutate\"}")).isPositive();
    assertThat(gain.get("ringstore_rocksdb_commits_total")).isGreaterThanOrEqualTo(3);
    assertThat(gain.get("ringstore_row_cache_hits_total")).isPositive();
    assertThat(after.get("ringstore_rocksdb_memtable_bytes")).isPositive();
    assertThat(after).containsEntry("ringstore_purge_lag_seconds", 0.0);
    assertThat(after.values()).noneMatch(value -> value.isNaN());
  }

  @ParameterizedTest
  @ValueSource(strings = {"config/alerts.yaml", "config/dashboard.json", "docs/monitoring.md"})
  void everyMetricThatIsNamedExists(String file) throws IOException {
    // A node with no peers has no series of ringstore_purge_held.
    assertThat(metricsIn(Files.readString(ROOT.resolve(file))))
        .isNotEmpty()
        .isSubsetOf(metricsIn(shared.text("/metrics") + "ringstore_purge_held"));
  }

  @Test
  void thePageHasNoRowDataAndMayLoadNothingFromElsewhere() throws IOException {
    shared.data().mutate(put(TABLE, 9, "confidential", ALL));
    PageReport.Builder report = PageReport.newBuilder();
    JsonFormat.parser().merge(shared.text("/status.json"), report);

    assertThat(report.getCluster().getViewOf()).isEqualTo("only");
    assertThat(report.getRequests().getOperationsOrThrow("mutate").getCountsList())
        .anyMatch(count -> count > 0);
    assertThat(shared.text("/status.json") + shared.text("/ring.json"))
        .doesNotContain("confidential");
    assertThat(shared.call("/").getHeaderField("Content-Security-Policy"))
        .startsWith("default-src 'none';")
        .doesNotContain("unsafe", "*", "http");
  }

  @Test
  void slowRequestsAreSeldomLoggedAndNeverQuoted() {
    List<String> lines = new CopyOnWriteArrayList<>();
    AppenderBase<ILoggingEvent> appender =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            lines.add(event.getFormattedMessage());
          }
        };
    Logger log = (Logger) LoggerFactory.getLogger("io.ringstore.server.metrics.SlowLog");
    appender.start();
    log.addAppender(appender);
    Call known = Call.newBuilder().setMutate(put(TABLE, 4242, "confidential", ALL)).build();
    Call unknown = Call.newBuilder().setGet(get("confidential", 4242, ALL)).build();
    long start = System.nanoTime();
    for (Call call : List.of(known, unknown)) {
      RequestCounts.Recorder recorder =
          new RequestCounts(Duration.ofSeconds(1)).newRecorder(shared.node.member().orElseThrow());
      recorder.record(call, Result.getDefaultInstance(), TimeUnit.SECONDS.toNanos(1));
      for (int i = 0; i < 1_000; i++) {
        recorder.record(call, Result.getDefaultInstance(), TimeUnit.SECONDS.toNanos(77));
      }
    }
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
    List<String> first =
        List.of(
            "Slow request 1: mutate on ks.t at ALL took 77000 ms, with %d bytes in and 0 out, and succeeded"
                .formatted(known.getSerializedSize()),
            "Slow request 1: get on an unknown table at ALL took 77000 ms, with %d bytes in and 0 out, and succeeded"
                .formatted(unknown.getSerializedSize()));
    await("both lines", () -> lines.containsAll(first));
    log.detachAppender(appender);

    assertThat(lines.stream().filter(line -> line.contains("77000 ms")).count())
        .isLessThanOrEqualTo(2 + seconds);
  }

  private static List<String> metricsIn(String text) {
    return METRIC.matcher(text).results().map(MatchResult::group).distinct().toList();
  }
}
