package io.ringstore.cli.rows;

import io.ringstore.cli.shell.TtlText;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** When the cells of a put or an add expire. */
final class TtlOption {
  @Option(
      names = "--ttl",
      paramLabel = "TIME",
      converter = TtlText.class,
      description =
          "Expire this write after 90s, 15m, 12h, 30d...; 0 is never. Default: the table's.")
  private @Nullable Long seconds;

  void ifGiven(LongConsumer setSeconds) {
    if (seconds != null) {
      setSeconds.accept(seconds);
    }
  }
}
