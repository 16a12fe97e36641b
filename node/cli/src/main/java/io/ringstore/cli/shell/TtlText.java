package io.ringstore.cli.shell;

import io.ringstore.server.config.Quantities;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * A time to live in seconds, to and from text such as "30d". A bare number is seconds, as in CQL.
 */
public final class TtlText implements ITypeConverter<Long> {
  @Override
  public Long convert(String text) {
    Duration ttl;
    try {
      ttl = Quantities.parseDuration(text.matches("\\d+") ? text + "s" : text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(
          "'%s' is not a time to live; write it as 90s, 15m, 12h or 30d, up to %dd, or 0 for never"
              .formatted(text, Duration.ofNanos(Long.MAX_VALUE).toDays()));
    }
    if (ttl.toNanosPart() != 0) {
      throw new TypeConversionException("'" + text + "' is not a whole number of seconds");
    }
    return ttl.toSeconds();
  }

  /** In the largest unit that divides it. */
  public static String format(long seconds) {
    if (seconds % 86_400 == 0) {
      return seconds / 86_400 + "d";
    } else if (seconds % 3_600 == 0) {
      return seconds / 3_600 + "h";
    }
    return seconds % 60 == 0 ? seconds / 60 + "m" : seconds + "s";
  }
}
