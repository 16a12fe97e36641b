package io.ringstore.cli.text;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options that settle how an ambiguous value is read. Messages about such values name them. A
 * new instance settles nothing.
 */
public final class Spelling {
  /** Which of day and month comes first in a date that ends with its year. */
  enum DateOrder {
    DMY,
    MDY
  }

  /** What stands before a number's fraction. The other mark may group its thousands. */
  enum DecimalMark {
    DOT,
    COMMA
  }

  /** What a timestamp that is a bare number counts since 1970. */
  enum EpochUnit {
    SECONDS,
    MILLIS,
    MICROS
  }

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy",
      description = "Whether 01/02/2024 has its day or its month first.")
  @Nullable DateOrder dateOrder;

  @Option(
      names = "--decimal-mark",
      paramLabel = "dot|comma",
      description = "Whether 1,234 is a thousand and more (dot) or one and a fraction (comma).")
  @Nullable DecimalMark decimalMark;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description =
          "The zone of timestamps that have no offset, such as Europe/Oslo. Default: UTC.")
  @Nullable ZoneId timeZone;

  @Option(
      names = "--epoch-unit",
      paramLabel = "seconds|millis|micros",
      description = "The unit of timestamps that are numbers since 1970.")
  @Nullable EpochUnit epochUnit;
}
