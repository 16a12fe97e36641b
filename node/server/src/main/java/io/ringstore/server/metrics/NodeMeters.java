package io.ringstore.server.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.ringstore.v1.NodeLoad;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Names a node's meters, and renders them all from one reading. Thread-safe. */
final class NodeMeters {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final MultiGauge purgeHeld =
      MultiGauge.builder("ringstore.purge.held")
          .description("1 if the absence of that node keeps tombstones from being purged here.")
          .register(registry);

  /** The meters look at it only while {@link #render} runs, and on its thread. */
  private Reading reading = new Reading(NodeLoad.getDefaultInstance(), 0, List.of(), 0);

  NodeMeters() {
    gauge("rows", "Live rows.", r -> r.load().getRows());
    gauge("tombstones", "Deletions that are not yet purged.", r -> r.load().getTombstones());
    gauge("notes", "Ballots and request ids that are not yet purged.", r -> r.load().getNotes());
    gauge("stored.bytes", "Rows and keys, before compression.", r -> r.load().getBytes());
    gauge(
        "agreement.age.seconds",
        "The longest time since this node and a fellow replica last agreed.",
        r -> r.healing().getAgreedMillisAgo() / 1e3);
    gauge(
        "pending.hints",
        "Rows that other replicas are known to have missed.",
        r -> r.healing().getPendingHints());
    gauge(
        "rebuilding.ranges",
        "Damaged ranges that are not served until they are rebuilt.",
        r -> r.healing().getRebuildingRanges());
    gauge(
        "store.failed",
        "1 if the node takes no writes after a disk error.",
        r -> r.load().getStoreFailed() ? 1 : 0);
    gauge("epoch", "The version of the members and schema that this node has.", Reading::epoch);
    gauge("peers", "Other members.", r -> r.peers().size());
    gauge("peers.up", "Other members that answer this node.", Reading::peersUp);
    FunctionCounter.builder(
            "ringstore.rows.repaired", this, meters -> meters.reading.healing().getRowsRepaired())
        .description("Rows and range deletes that this node's repairs have copied.")
        .register(registry);
  }

  synchronized String render(Reading latest) {
    reading = latest;
    List<String> holders = latest.healing().getPurgeHeldByList();
    purgeHeld.register(
        latest.peers().stream()
            .map(peer -> MultiGauge.Row.of(Tags.of("node", peer), holders.contains(peer) ? 1 : 0))
            .toList(),
        /* overwrite= */ true);
    return registry.scrape();
  }

  private void gauge(String name, String description, ToDoubleFunction<Reading> value) {
    Gauge.builder("ringstore." + name, () -> value.applyAsDouble(reading))
        .description(description)
        .register(registry);
  }
}
