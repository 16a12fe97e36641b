package io.ringstore.cli.shell;

import java.util.List;
import java.util.Locale;

/** Sizes and shares, as people read them. */
public final class AmountText {
  private static final List<String> SIZE_UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private AmountText() {}

  public static String size(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
    double scaled = bytes / (double) (1L << (10 * power));
    return String.format(Locale.ROOT, "%.1f %s", scaled, SIZE_UNITS.get(power - 1));
  }

  /** A share that is more than nothing never reads as 0. */
  public static String percent(double share) {
    return share > 0 && share < 0.0005
        ? "<0.1%"
        : String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }
}
