package io.ringstore.cli.rows;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a put or a delete falls in the order of an ordinary table's writes. */
final class TimestampOption {
  @Option(
      names = "--timestamp",
      paramLabel = "MICROS",
      description =
          "In an ordinary table: order the write as if made at this past time, in microseconds"
              + " since 1970.")
  private @Nullable Long micros;

  @Nullable Long micros() {
    return micros;
  }
}
