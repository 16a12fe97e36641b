package io.ringstore.server.config;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads durations and sizes. A refusal is an {@link IllegalArgumentException} that says what was
 * expected; it leaves out the text, which the caller shows in its own way.
 */
public final class Quantities {
  private static final Pattern QUANTITY =
      Pattern.compile("([0-9]{1,30}(?:\\.[0-9]{1,30})?) ?([A-Za-z]*)");

  private static final Map<String, Long> NANOS_PER_UNIT =
      Map.of(
          "ms", TimeUnit.MILLISECONDS.toNanos(1),
          "s", TimeUnit.SECONDS.toNanos(1),
          "m", TimeUnit.MINUTES.toNanos(1),
          "h", TimeUnit.HOURS.toNanos(1),
          "d", TimeUnit.DAYS.toNanos(1));

  private static final Map<String, Long> BYTES_PER_UNIT =
      Map.of(
          "", 1L,
          "b", 1L,
          "kib", 1L << 10,
          "mib", 1L << 20,
          "gib", 1L << 30,
          "tib", 1L << 40,
          "kb", 1_000L,
          "mb", 1_000_000L,
          "gb", 1_000_000_000L,
          "tb", 1_000_000_000_000L);

  private Quantities() {}

  /**
   * Reads a number and one of the units ms, s, m, h and d, as in "500ms" or "1.5h". Only zero may
   * go without a unit. The result fits a {@code long} of nanoseconds.
   */
  public static Duration parseDuration(String text) {
    if (text.strip().equals("0")) {
      return Duration.ZERO;
    }
    return Duration.ofNanos(
        parse(text, NANOS_PER_UNIT, "a duration with a unit, such as 500ms, 2s, 5m, 1h or 30d"));
  }

  /**
   * Reads a number of bytes with an optional unit, in any case. KiB, MiB, GiB and TiB are powers of
   * 1,024; KB, MB, GB and TB are powers of 1,000.
   */
  public static long parseSize(String text) {
    return parse(
        text.toLowerCase(Locale.ROOT), BYTES_PER_UNIT, "a size such as 4096, 64KiB, 256MiB or 2GB");
  }

  private static long parse(String text, Map<String, Long> units, String expected) {
    Matcher quantity = QUANTITY.matcher(text.strip());
    Long unit = quantity.matches() ? units.get(quantity.group(2)) : null;
    if (unit == null) {
      throw new IllegalArgumentException("expected " + expected);
    }
    BigDecimal amount = new BigDecimal(quantity.group(1)).multiply(BigDecimal.valueOf(unit));
    if (amount.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
      throw new IllegalArgumentException("the number is too large");
    }
    return amount.longValue();
  }
}
