package io.ringstore.cli.backup;

import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.transfer.Progress;
import java.util.function.LongConsumer;

/** Adds up the rows of several threads on one progress line. Thread-safe. */
final class Meter implements LongConsumer, AutoCloseable {
  private final Terminal terminal;
  private final Progress progress;
  private long rows;

  /** {@code totalRows} is 0 if it is not known. */
  Meter(Terminal terminal, long totalRows) {
    this.terminal = terminal;
    this.progress = new Progress(terminal, true, totalRows);
  }

  @Override
  public synchronized void accept(long more) {
    rows += more;
    progress.update(rows, rows);
  }

  synchronized void note(String message) {
    progress.clear();
    terminal.note(message);
  }

  @Override
  public synchronized void close() {
    progress.clear();
  }
}
