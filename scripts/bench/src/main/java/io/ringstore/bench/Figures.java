package io.ringstore.bench;

import static java.lang.Double.NaN;
import static java.util.Comparator.comparingDouble;

import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * One store's result for one row. What a row does not measure is NaN.
 *
 * @param value in the row's unit
 * @param cpuMicros the CPU time of all nodes, for each operation or row
 * @param failed requests, which do not count towards the value
 * @param baseline the value that a row of Ringstore alone is held against
 * @param counts what else the store reported, by name
 */
record Figures(
    double value,
    double p50Millis,
    double p99Millis,
    double cpuMicros,
    long failed,
    double baseline,
    Map<String, Long> counts) {

  static Figures of(double value, double cpuMicros) {
    return new Figures(value, NaN, NaN, cpuMicros, 0, NaN, Map.of());
  }

  static Figures of(Duration took) {
    return of(took.toMillis() / 1e3, NaN);
  }

  /**
   * The median of each figure on its own, the sum of the failures, and the counts of the median
   * window.
   */
  static Figures median(List<Figures> windows) {
    return new Figures(
        median(windows, Figures::value),
        median(windows, Figures::p50Millis),
        median(windows, Figures::p99Millis),
        median(windows, Figures::cpuMicros),
        windows.stream().mapToLong(Figures::failed).sum(),
        median(windows, Figures::baseline),
        windows.stream()
            .sorted(comparingDouble(Figures::value))
            .toList()
            .get(windows.size() / 2)
            .counts());
  }

  private static double median(List<Figures> windows, ToDoubleFunction<Figures> figure) {
    return Quantiles.median().compute(windows.stream().mapToDouble(figure).toArray());
  }

  Figures valued(double other) {
    return new Figures(other, p50Millis, p99Millis, cpuMicros, failed, baseline, counts);
  }

  Figures against(Figures other) {
    return new Figures(value, p50Millis, p99Millis, cpuMicros, failed, other.value(), counts);
  }

  Figures with(String name, long count) {
    Map<String, Long> more = new LinkedHashMap<>(counts);
    more.put(name, count);
    return new Figures(value, p50Millis, p99Millis, cpuMicros, failed, baseline, more);
  }
}
