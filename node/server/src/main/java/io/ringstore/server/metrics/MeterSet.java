package io.ringstore.server.metrics;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Meters that are all functions of one source, which is given anew for each scrape. */
final class MeterSet<S> {
  final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  /** Set only while {@link #render} runs, so that a node that has stopped is not kept alive. */
  private @Nullable S source;

  /** {@code tags} are names and values in turn. */
  void gauge(String name, String help, ToDoubleFunction<S> value, String... tags) {
    Gauge.builder(name, () -> value.applyAsDouble(source()))
        .description(help)
        .tags(tags)
        .register(registry);
  }

  void flag(String name, String help, Predicate<S> holds) {
    gauge(name, help, each -> holds.test(each) ? 1 : 0);
  }

  void counter(String name, String help, ToDoubleFunction<S> value, String... tags) {
    FunctionCounter.builder(name, this, meters -> value.applyAsDouble(meters.source()))
        .description(help)
        .tags(tags)
        .register(registry);
  }

  /** Only for a meter, while it is being rendered. */
  S source() {
    return requireNonNull(source);
  }

  synchronized String render(S latest) {
    source = latest;
    try {
      return registry.scrape();
    } finally {
      source = null;
    }
  }
}
