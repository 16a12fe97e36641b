package io.ringstore.server.metrics;

import com.sun.management.OperatingSystemMXBean;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.cluster.member.Release;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.runtime.Presence;
import io.ringstore.v1.Reason;
import java.io.File;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * All of a node's metrics, in Prometheus's text format. It only reads counts that are kept anyway,
 * so it can be made at the first scrape: loading Micrometer would slow every start. Thread-safe.
 */
public final class Metrics {
  private final MeterSet<Presence> meters = new MeterSet<>();
  private final MemberMeters member;

  public Metrics(NodeConfig config, Supplier<Optional<Instant>> certificateExpiry) {
    member = new MemberMeters(config.purgeDelay());
    File data = config.dataDir().toFile();
    meters.flag("ringstore.ready", "1 if /readyz succeeds.", Presence::isReady);
    meters.gauge("ringstore.build.info", "The release.", p -> 1, "release", Release.VERSION);
    meters.gauge(
        "ringstore.disk.free.bytes", "Room on the data's disk.", p -> data.getUsableSpace());
    meters.gauge("ringstore.disk.size.bytes", "The size of that disk.", p -> data.getTotalSpace());
    meters.gauge(
        "ringstore.certificate.expiry.timestamp.seconds",
        "When the node's certificate runs out; never, if it has none.",
        p ->
            certificateExpiry
                .get()
                .map(end -> (double) end.getEpochSecond())
                .orElse(Double.POSITIVE_INFINITY));
    addRequests();
    addProcess();
  }

  /**
   * Blocks. Throws {@link CompletionException} if the node does not report within {@code limit}.
   */
  public String scrape(Presence presence, Duration limit) {
    ClusterNode node = presence.find();
    String own = meters.render(presence);
    return node == null
        ? own
        : own
            + member.render(
                Reading.of(node).orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS).join());
  }

  private void addRequests() {
    meters
        .registry
        .getPrometheusRegistry()
        .register((Collector) () -> latencies(meters.source().requests()));
    for (Reason reason :
        EnumSet.complementOf(EnumSet.of(Reason.REASON_UNSPECIFIED, Reason.UNRECOGNIZED))) {
      meters.counter(
          "ringstore.request.errors",
          "Requests that failed or were refused.",
          p -> p.requests().failures(reason),
          "reason",
          reason.name());
    }
    meters.counter(
        "ringstore.slow.requests",
        "Requests that took longer than slow_request.",
        p -> p.requests().slow());
  }

  private static MetricSnapshot latencies(RequestCounts requests) {
    HistogramSnapshot.Builder histogram =
        HistogramSnapshot.builder()
            .name("ringstore_request_duration_seconds")
            .help("From when the coordinator takes a request until it has the answer.");
    for (Operation operation : Operation.values()) {
      histogram.dataPoint(
          HistogramDataPointSnapshot.builder()
              .labels(Labels.of("operation", operation.label()))
              .classicHistogramBuckets(
                  ClassicHistogramBuckets.of(
                      RequestCounts.boundsSeconds(), requests.counts(operation)))
              .sum(requests.seconds(operation))
              .build());
    }
    return histogram.build();
  }

  /** Micrometer's own meters of collections would miss all before the first scrape. */
  private void addProcess() {
    new JvmMemoryMetrics().bindTo(meters.registry);
    new FileDescriptorMetrics().bindTo(meters.registry);
    new UptimeMetrics().bindTo(meters.registry);
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    meters.counter("process.cpu.seconds", "Processor time.", p -> system.getProcessCpuTime() / 1e9);
    meters.gauge(
        "jvm.threads", "Live threads.", p -> ManagementFactory.getThreadMXBean().getThreadCount());
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      meters.counter(
          "jvm.gc.seconds",
          "Time in garbage collections.",
          p -> collector.getCollectionTime() / 1e3,
          "collector",
          collector.getName());
    }
  }
}
