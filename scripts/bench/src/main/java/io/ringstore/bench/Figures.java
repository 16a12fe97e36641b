package io.ringstore.bench;

import static java.lang.Double.NaN;

import com.google.common.math.Quantiles;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * One store's result for one row. What a row does not measure is NaN.
 *
 * @param value in the row's unit
 * @param cpuMicros the CPU time of all nodes, for each operation or row
 * @param failed requests, which do not count towards the value
 * @param clientRate the Java client's rate for the work that a command did
 */
record Figures(
    double value,
    double p50Millis,
    double p99Millis,
    double cpuMicros,
    long failed,
    double clientRate) {

  static Figures of(double value, double cpuMicros) {
    return new Figures(value, NaN, NaN, cpuMicros, 0, NaN);
  }

  /** The median of each figure on its own, and the sum of the failures. */
  static Figures median(List<Figures> windows) {
    return new Figures(
        median(windows, Figures::value),
        median(windows, Figures::p50Millis),
        median(windows, Figures::p99Millis),
        median(windows, Figures::cpuMicros),
        windows.stream().mapToLong(Figures::failed).sum(),
        NaN);
  }

  private static double median(List<Figures> windows, ToDoubleFunction<Figures> figure) {
    return Quantiles.median().compute(windows.stream().mapToDouble(figure).toArray());
  }

  Figures against(Figures client) {
    return new Figures(value, p50Millis, p99Millis, cpuMicros, failed, client.value());
  }
}
