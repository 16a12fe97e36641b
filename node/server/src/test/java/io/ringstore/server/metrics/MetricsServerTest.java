package io.ringstore.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import io.ringstore.server.disk.StartException;
import io.ringstore.v1.HealingStatus;
import io.ringstore.v1.NodeLoad;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricsServerTest {
  @ParameterizedTest
  @CsvSource({"GET, /metrics, 200", "GET, /metrics/more, 404", "DELETE, /metrics, 405"})
  void answersBeforeThereIsACluster(String method, String path, int status) throws Exception {
    try (MetricsServer server = start(0)) {
      URI uri = URI.create("http://127.0.0.1:" + server.port() + path);
      HttpURLConnection call = (HttpURLConnection) uri.toURL().openConnection();
      call.setRequestMethod(method);
      assertThat(call.getResponseCode()).isEqualTo(status);
    }
  }

  @Test
  void aTakenPortNamesTheSetting() {
    try (MetricsServer first = start(0)) {
      assertThatThrownBy(() -> start(first.port()).close())
          .isInstanceOf(StartException.class)
          .hasMessageContainingAll(":" + first.port(), "http_listen");
    }
  }

  @Test
  void everyMeterFollowsTheLatestReading() {
    NodeMeters meters = new NodeMeters();
    List<String> peers = List.of("b", "c");
    meters.render(new Reading(NodeLoad.getDefaultInstance(), 1, peers, 2));
    HealingStatus.Builder healing =
        HealingStatus.newBuilder()
            .setAgreedMillisAgo(1500)
            .setPendingHints(6)
            .addPurgeHeldBy("c")
            .setRebuildingRanges(7)
            .setRowsRepaired(8);
    NodeLoad.Builder load =
        NodeLoad.newBuilder().setRows(3).setTombstones(4).setBytes(5).setStoreFailed(true);
    load.setNotes(10);

    String text = meters.render(new Reading(load.setHealing(healing).build(), 9, peers, 1));

    assertThat(text.lines().filter(line -> !line.startsWith("#")))
        .containsExactlyInAnyOrder(
            "ringstore_rows 3.0",
            "ringstore_tombstones 4.0",
            "ringstore_notes 10.0",
            "ringstore_stored_bytes 5.0",
            "ringstore_agreement_age_seconds 1.5",
            "ringstore_pending_hints 6.0",
            "ringstore_purge_held{node=\"b\"} 0.0",
            "ringstore_purge_held{node=\"c\"} 1.0",
            "ringstore_rebuilding_ranges 7.0",
            "ringstore_rows_repaired_total 8.0",
            "ringstore_store_failed 1.0",
            "ringstore_epoch 9.0",
            "ringstore_peers 2.0",
            "ringstore_peers_up 1.0");
  }

  private static MetricsServer start(int port) {
    return MetricsServer.start(HostAndPort.fromParts("127.0.0.1", port), Optional::empty);
  }
}
